import { bulleted, fields, table } from '../../contract/print';
import { oneLine, paragraphs } from '../../lib/text';
import { placeOf, standingOf, STATE_WORDS, VERDICT_WORDS, type PullRequestDetail } from './model';

const COMMENT_LENGTH = 300;

export function showPullRequest(pull: PullRequestDetail): string {
  const { number, title, url, state, headBranch, baseBranch, problem, checks, reviews, threads } = pull;
  return paragraphs(
    fields({
      'Pull request': `#${number} ${title}`,
      Address: url,
      State: [...new Set([STATE_WORDS[state], standingOf(pull).word])].join(', '),
      Branch: `${headBranch} into ${baseBranch}`,
      Problem: problem,
    }),
    checks.length > 0 && table([['CHECK', 'STATE'], ...checks.map(({ name, state }) => [name, state])]),
    bulleted(
      'Reviews',
      reviews.map(({ author, verdict, text }) =>
        [`${author} ${VERDICT_WORDS[verdict]}`, oneLine(text, COMMENT_LENGTH)].filter(Boolean).join(': '),
      ),
    ),
    ...threads
      .filter(({ resolved }) => !resolved)
      .map((thread) =>
        bulleted(
          placeOf(thread),
          thread.comments.map(({ author, text }) => `${author}: ${oneLine(text, COMMENT_LENGTH)}`),
        ),
      ),
  );
}
