import which from 'which';
import type { Environment } from '../../platform/run';
import { KEPT_FILES, MAX_SEQUENCE_BYTES as MAX } from './spool-writer';

/** Reads what one pane's pipe has, and gives the number of bytes. */
const SCAN = String.raw`
my $inside = qr/[^\a\e\x18\x1a]/;
sub scan {
  my ($pane) = @_;
  my $read = sysread $pane->{pipe}, my $text, 65536 or return 0;
  $text = $pane->{rest} . $text if $pane->{rest};
  my @found = $text =~ /(\e\](?=9;(?!4;)|99;|777;)(?:(?:$inside){${MAX}}|(?:$inside)*(?=[\a\e])))/g;
  my $last = rindex $text, "\e";
  my $rest = $last < 0 ? '' : substr $text, $last;
  $pane->{rest} = length $rest <= ${MAX + 1} && $rest =~ /^\e(?:\](?:$inside)*)?\z/ ? $rest : '';
  my $base = "$spool/$pane->{name}";
  return $read unless @found and open my $file, '>:raw', "$base.tmp";
  print $file map "$_\a", @found;
  close $file and rename "$base.tmp", "$base." . ++$pane->{count};
  unlink "$base." . ($pane->{count} - ${KEPT_FILES});
  return $read;
}`;

/**
 * Passes a pane's pipe and name over a Unix socket. Perl has no `sendmsg` or `recvmsg`, so these are system calls, with
 * the numbers and structures of 64-bit Linux. The sender keeps its pipe unless the receiver says that it has it.
 * A filter outlives updates, so a change to this exchange needs a socket of another name.
 */
const HAND_OVER = String.raw`
my %calls = (x86_64 => [46, 47], aarch64 => [211, 212]);
my ($cpu) = $Config{archname} =~ /^(\w+)-linux(?!-gnux32)/;
my ($SENDMSG, $RECVMSG) = @{$calls{$cpu} || []};
my ($AF_UNIX, $SOCK_STREAM, $SOL_SOCKET, $SCM_RIGHTS) = (1, 1, 1, 1);
my $address = pack 'S Z*', $AF_UNIX, $socket;
my $CMSGHDR = 'Q i i i x4';
sub transfer {
  my ($call, $peer, $data, $control) = @_;
  # A copied string shares its bytes until it is written to.
  vec($$_, 0, 8) += 0 for $data, $control;
  my $iovec = pack 'P Q', $$data, length $$data;
  my $msghdr = pack 'x16 P Q P Q x8', $iovec, 1, $$control, length $$control;
  return syscall $call, fileno $peer, $msghdr, 0;
}
sub give_pipe {
  my ($name) = @_;
  my $control = pack $CMSGHDR, 20, $SOL_SOCKET, $SCM_RIGHTS, fileno STDIN;
  socket my $peer, $AF_UNIX, $SOCK_STREAM, 0 or return;
  return connect($peer, $address) && transfer($SENDMSG, $peer, \$name, \$control) > 0 && sysread $peer, my $taken, 1;
}
sub take_pipe {
  my ($peer) = @_;
  my ($name, $control) = ("\0" x 255, pack $CMSGHDR);
  my $length = transfer($RECVMSG, $peer, \$name, \$control);
  my (undef, undef, $type, $descriptor) = unpack $CMSGHDR, $control;
  return unless $length > 0 and $type == $SCM_RIGHTS and open my $pipe, '<&=', $descriptor;
  binmode $pipe;
  syswrite $peer, 'y';
  return { pipe => $pipe, name => substr $name, 0, $length };
}
sub listen_for_pipes {
  unlink $socket;
  socket my $listener, $AF_UNIX, $SOCK_STREAM, 0 or return;
  return bind($listener, $address) && listen($listener, 1024) && $listener;
}`;

/**
 * tmux drops these sequences and has no hook for them, so a hidden pane's show only in `pipe-pane`. Perl reads that pipe:
 * it takes a megabyte where Node takes 14, and grep, sed and mawk would hold a sequence back until a newline.
 *
 * tmux starts one for each pane, with the spool folder, the socket and the pane's name. It gives its pipe to the filter
 * that listens at the socket, and exits. If none takes it, it reads the pipe and listens itself, until its last pane closes.
 * Its pause after short reads cuts a flood's cost to a third. On macOS every read is short, so it would fall behind.
 */
export const PANE_FILTER = String.raw`
use Config;
my ($spool, $socket, $own_name) = @ARGV;
$0 = 'wheelhouse-notifications';
$SIG{PIPE} = 'IGNORE';
umask 077;
binmode STDIN;
${SCAN}
${HAND_OVER}
exit if $SENDMSG and give_pipe($own_name);
my $listener = $SENDMSG && listen_for_pipes();
my (%panes, %peers, $watched);
sub watch { vec($watched, fileno $_[0], 1) = 1; return fileno $_[0] }
sub add_pane { $panes{watch($_->{pipe})} = $_ for @_ }
add_pane({ pipe => \*STDIN, name => $own_name });
watch($listener) if $listener;
while (%panes) {
  next if select(my $ready = $watched, undef, undef, undef) < 1;
  my ($bits, $longest) = (unpack('b*', $ready), 0);
  while ($bits =~ /1/g) {
    my $descriptor = pos($bits) - 1;
    if (my $pane = $panes{$descriptor}) {
      my $read = scan($pane);
      $longest = $read if $read > $longest;
      next if $read;
      delete $panes{$descriptor};
    } elsif (my $peer = delete $peers{$descriptor}) {
      add_pane(take_pipe($peer));
    } elsif (accept my $new_peer, $listener) {
      $peers{watch($new_peer)} = $new_peer;
      next;
    } else {
      # With no descriptors to spare, it leaves further panes to another filter.
      undef $listener;
    }
    vec($watched, $descriptor, 1) = 0;
  }
  select undef, undef, undef, 0.005 if $longest < 16384 and $^O eq 'linux';
}`;

export const findPerl = async ({ PATH }: Environment): Promise<string | null> =>
  which('perl', { path: `/usr/bin:${PATH}`, nothrow: true });
