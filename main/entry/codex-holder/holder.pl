# Does the work of `main.ts` in a quarter of the memory. What needs JSON or TOML it leaves to `wheelhouse codex-helper`,
# which runs only for a moment. `main/agents/codex/perl-holder.ts` says when this is used, and writes its settings.
use strict;
use Fcntl qw(F_SETFL O_NONBLOCK);
use Socket qw(AF_UNIX SOCK_STREAM pack_sockaddr_un);

my $LOOK_EVERY_SECONDS = 0.02;
my $KEPT_OUTPUT = 16_000;
my $READ_BYTES = 65_536;
my $WNOHANG = 1;
my $WHOLE_TEXT = 0x81;
my %ENDING_SIGNALS = (HUP => 1, INT => 2, QUIT => 3, TERM => 15);
my $NEEDS_SETTINGS = qr{"thread/(?:start|resume|fork|settings/update)"};

my ($launcher, $settings, $socket, $proxy_socket, $server_words, @terminal_command) =
  map { s/%(..)/chr hex $1/ger } split /\n/, delete $ENV{WHEELHOUSE_PROGRAM}, -1;
my @server_command = splice @terminal_command, 0, $server_words;
delete $ENV{PERL_BADLANG};

# The server's process id, while it runs.
my $server;
my $has_terminal_program;
# What the helper gave last. Only the helper reads it.
my $state;
# The helper that is at work on a message. Later messages wait for it, but the server's do not.
my $rewrite;

sub finish {
  my ($code, $message) = @_;
  print STDERR "$message\n" if defined $message;
  kill TERM => $server if $server;
  unlink $socket, $proxy_socket;
  exit $code;
}

sub in_child {
  my ($work) = @_;
  my $pid = fork // die "Could not start a process: $!\n";
  return $pid if $pid;
  $SIG{$_} = 'DEFAULT' for keys %ENDING_SIGNALS;
  eval { $work->() };
  print STDERR $@;
  exit 1;
}

sub become {
  exec { $_[0] } @_ or die "Could not start $_[0]: $!\n";
}

sub new_pipe {
  pipe my $reader, my $writer or die "Could not make a pipe: $!\n";
  return ($reader, $writer);
}

sub new_socket {
  socket my $handle, AF_UNIX, SOCK_STREAM, 0 or die "Could not make a socket: $!\n";
  return $handle;
}

sub bits_of {
  my $bits = '';
  vec($bits, fileno $_, 1) = 1 for @_;
  return $bits;
}

# The user's NODE_OPTIONS could keep it from starting.
sub start_helper {
  my ($step, $input) = @_;
  my ($its_input, $to_helper, $from_helper, $its_output) = (new_pipe(), new_pipe());
  my $pid = in_child(sub {
    open STDIN, '<&', $its_input;
    open STDOUT, '>&', $its_output;
    delete $ENV{NODE_OPTIONS};
    become($launcher, 'codex-helper', $step);
  });
  close $_ for $its_input, $its_output;
  print $to_helper $input;
  close $to_helper;
  return { pid => $pid, output => $from_helper };
}

# Gives nothing if the helper failed.
sub answer_of {
  my ($helper) = @_;
  my $output = do { local $/; readline $helper->{output} };
  waitpid $helper->{pid}, 0;
  return $? == 0 ? $output : undef;
}

# Returns once the server listens, with the pipe of its output.
sub start_server {
  my ($output, $its_output) = new_pipe();
  $server = in_child(sub {
    open STDIN, '<', '/dev/null';
    open STDOUT, '>&', $its_output;
    open STDERR, '>&', $its_output;
    become(@server_command);
  });
  close $its_output;
  my $printed = '';
  until (-e $socket) {
    undef $server if $server and waitpid $server, $WNOHANG;
    my $is_ready = select(my $bits = bits_of($output), undef, undef, $LOOK_EVERY_SECONDS) > 0;
    if ($is_ready and sysread $output, $printed, $READ_BYTES, length $printed) {
      $printed = substr $printed, -$KEPT_OUTPUT;
    } elsif (!$server) {
      finish(1, $printed);
    } elsif ($is_ready) {
      select undef, undef, undef, $LOOK_EVERY_SECONDS;
    }
  }
  return $output;
}

# Takes one WebSocket frame of a client's off a buffer: its first byte, and its payload unmasked.
sub take_frame {
  my ($buffer) = @_;
  return if length $$buffer < 2;
  my ($first, $length) = unpack 'C C', $$buffer;
  $length &= 0x7f;
  my $start = $length == 127 ? 14 : $length == 126 ? 8 : 6;
  return if length $$buffer < $start;
  $length = unpack $length == 127 ? 'x6 N' : 'x2 n', $$buffer if $length >= 126;
  return if length $$buffer < $start + $length;
  my $mask = substr substr($$buffer, 0, $start, ''), -4;
  return ($first, substr($$buffer, 0, $length, '') ^ substr $mask x ($length / 4 + 1), 0, $length);
}

# With a mask of zeros, which leaves the payload as it is.
sub frame {
  my ($first, $payload) = @_;
  my $length = length $payload;
  return pack 'C C x4 a*', $first, 0x80 | $length, $payload if $length < 126;
  return pack 'C C n x4 a*', $first, 0xfe, $length, $payload if $length < 65_536;
  return pack 'C C x4 N x4 a*', $first, 0xff, $length, $payload;
}

# Passes on each whole message of the terminal program's.
sub pass_messages {
  my ($terminal, $upstream) = @_;
  unless ($terminal->{is_upgraded}) {
    $terminal->{read} =~ s/\A(.*?\r\n\r\n)//s or return;
    # Compressed messages could not be read here.
    $upstream->{unsent} .= $1 =~ s/^Sec-WebSocket-Extensions:.*\n//gimr;
    $terminal->{is_upgraded} = 1;
  }
  while (!$rewrite and my ($first, $payload) = take_frame(\$terminal->{read})) {
    my ($is_last, $is_control) = ($first & 0x80, $first & 0x08);
    unless ($is_control) {
      $terminal->{message} .= $payload;
      next unless $is_last;
      ($first, $payload) = ($WHOLE_TEXT, delete $terminal->{message});
      if ($payload =~ $NEEDS_SETTINGS) {
        $rewrite = { helper => start_helper('rewrite', "$state\n$payload"), upstream => $upstream };
        return;
      }
    }
    $upstream->{unsent} .= frame($first, $payload);
  }
}

# A message that could not be given its settings ends the connection, since its thread might get the wrong permissions.
sub finish_rewrite {
  my ($answer, $upstream) = (answer_of($rewrite->{helper}), $rewrite->{upstream});
  undef $rewrite;
  return $upstream->{is_closed} = 1 unless defined $answer;
  ($state, my $message) = split /\n/, $answer, 2;
  $upstream->{unsent} .= frame($WHOLE_TEXT, $message);
}

# Gives the two ends of a new connection of the terminal program's.
sub accept_terminal {
  my ($listener, $server_path) = @_;
  accept my $from_terminal, $listener or return;
  my $to_server = new_socket();
  connect $to_server, pack_sockaddr_un($server_path) or return;
  fcntl $_, F_SETFL, O_NONBLOCK for $from_terminal, $to_server;
  my ($terminal, $upstream) = map { { handle => $_, read => '', unsent => '' } } $from_terminal, $to_server;
  return { terminal => $terminal, upstream => $upstream };
}

# Moves what is ready. False once the connection is over: one end has closed, and the other has all that it sent.
sub carry {
  my ($connection, $readable) = @_;
  my ($terminal, $upstream) = @$connection{qw(terminal upstream)};
  for my $end (grep { vec $readable, fileno $_->{handle}, 1 } $terminal, $upstream) {
    sysread $end->{handle}, $end->{read}, $READ_BYTES, length $end->{read} or $end->{is_closed} = 1;
  }
  $terminal->{unsent} .= substr $upstream->{read}, 0, length $upstream->{read}, '';
  pass_messages($terminal, $upstream);
  my @open = grep { !$_->{is_closed} } $terminal, $upstream;
  for my $end (grep { length $_->{unsent} } @open) {
    substr $end->{unsent}, 0, syswrite($end->{handle}, $end->{unsent}) // 0, '';
  }
  return @open == 2 || grep { length $_->{unsent} } @open;
}

# Drains the server's output, and does the work of `proxy.ts`. It ends after the server.
sub relay {
  my ($output, $listener) = @_;
  # The path links to a shorter one, which still serves if the link is removed.
  my $server_path = readlink($socket) // $socket;
  $SIG{$_} = sub { } for keys %ENDING_SIGNALS;
  open STDIN, '<', '/dev/null';
  open $_, '>', '/dev/null' for \*STDOUT, \*STDERR;
  my @connections;
  while ($output or @connections) {
    my @ends = grep { !$_->{is_closed} } map { values %$_ } @connections;
    my $answer = $rewrite && $rewrite->{helper}{output};
    my $readable = bits_of(grep { $_ } $output, $listener, $answer, map { $_->{handle} } @ends);
    my $writable = bits_of(map { $_->{handle} } grep { length $_->{unsent} } @ends);
    next if select($readable, $writable, undef, undef) < 1;
    my $is_ready = sub { $_[0] and vec $readable, fileno $_[0], 1 };
    finish_rewrite() if $is_ready->($answer);
    @connections = grep { carry($_, $readable) } @connections;
    push @connections, accept_terminal($listener, $server_path) if $is_ready->($listener);
    undef $output if $is_ready->($output) and !sysread($output, my $ignored, $READ_BYTES);
  }
}

sub listen_for_terminal {
  my $listener = new_socket();
  bind $listener, pack_sockaddr_un($proxy_socket) and chmod 0600, $proxy_socket and listen $listener, 16
    or die "Could not listen at $proxy_socket: $!\n";
  return $listener;
}

# These reach the terminal program too, and the server stays for as long as that does. A program that is started gets
# back the default for a signal that has a handler, but not for one that is ignored.
$SIG{$_} = sub { $has_terminal_program or finish(128 + $ENDING_SIGNALS{ $_[0] }) } for keys %ENDING_SIGNALS;
$SIG{$_} = sub { } for qw(PIPE USR1);

eval {
  my $output = start_server();
  $state = answer_of(start_helper('prepare', $settings)) // finish(1);
  my $listener = listen_for_terminal();
  # In a process of its own, so that this one can wait for its children with no timer.
  in_child(sub { relay($output, $listener) });
  close $_ for $output, $listener;
  $has_terminal_program = 1;
  my $terminal = in_child(sub { become(@terminal_command) });
  while ((my $ended = wait) != $terminal) {
    next if $ended != $server;
    undef $server;
    unlink $socket;
  }
  finish($? & 0x7f ? 128 + ($? & 0x7f) : $? >> 8);
};
finish(1, $@);
