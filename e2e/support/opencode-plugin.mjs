// OpenCode calls itself over HTTP, and closes those connections after six idle seconds. On a busy machine it can do so
// just as it reuses one, and the call is lost. With this plugin it keeps them.
import { Server } from 'node:http';

const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  this.keepAliveTimeout = 0;
  return listen.apply(this, args);
};

export const KeepConnections = async () => ({});
