import which from 'which';
import type { Environment } from '../../platform/run';
import { KEPT_FILES, MAX_SEQUENCE_BYTES as MAX } from './spool-writer';

/**
 * tmux drops these sequences and has no hook for them, so a hidden pane's show only in `pipe-pane`. Perl reads that pipe:
 * it takes half a megabyte where Node takes 14, and grep, sed and mawk would hold a sequence back until a newline.
 * Its pause after a short read cuts a flood's cost to a third. On macOS every read is short, so it would fall behind.
 */
export const PANE_FILTER = String.raw`
$0 = 'wheelhouse-notifications';
umask 077;
binmode STDIN;
my ($base, $count, $text) = (join('/', @ARGV), 0, '');
my $inside = qr/[^\a\e\x18\x1a]/;
while (my $read = sysread STDIN, $text, 65536, length $text) {
  select undef, undef, undef, 0.005 if $read < 16384 and $^O eq 'linux';
  my @found = $text =~ /(\e\](?=9;(?!4;)|99;|777;)(?:(?:$inside){${MAX}}|(?:$inside)*(?=[\a\e])))/g;
  my $last = rindex $text, "\e";
  $text = $last < 0 ? '' : substr $text, $last;
  $text = '' if length $text > ${MAX + 1} or $text !~ /^\e(?:\](?:$inside)*)?\z/;
  next unless @found and open my $file, '>:raw', "$base.tmp";
  print $file map "$_\a", @found;
  close $file and rename "$base.tmp", "$base." . ++$count;
  unlink "$base." . ($count - ${KEPT_FILES});
}`;

export const findPerl = async ({ PATH }: Environment): Promise<string | null> =>
  which('perl', { path: `/usr/bin:${PATH}`, nothrow: true });
