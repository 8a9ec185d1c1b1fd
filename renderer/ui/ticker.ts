/** Gives a label's text at a time, and how often that can change. */
export type Reading = (now: number) => { text: string; stepMs: number };

const labels = new Map<Element, Reading>();
const inView = new Set<Element>();
let timer: number | undefined;
let observer: IntersectionObserver | undefined;

/** Returns how often it can change. */
function draw(label: Element, now: number): number {
  const { text = '', stepMs = Infinity } = labels.get(label)?.(now) ?? {};
  // Changing the text node in place costs less layout than replacing it.
  const node = label.firstChild ?? label.appendChild(new Text());
  if (node.nodeValue !== text) node.nodeValue = text;
  return stepMs;
}

/** Every label changes in the same frame, since a frame costs far more than the text in it. */
function tick(): void {
  clearTimeout(timer);
  if (document.hidden || inView.size === 0) return;
  const now = Date.now();
  const stepMs = Math.min(...[...inView].map((label) => draw(label, now)));
  timer = window.setTimeout(tick, stepMs - (now % stepMs));
}

function observe(): IntersectionObserver {
  document.addEventListener('visibilitychange', tick);
  return new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      if (isIntersecting && labels.has(target)) inView.add(target);
      else inView.delete(target);
    }
    tick();
  });
}

/** Keeps an empty element's text current while it is in view, until the function that it returns is called. */
export function keepTicking(label: Element, reading: Reading): () => void {
  labels.set(label, reading);
  draw(label, Date.now());
  (observer ??= observe()).observe(label);
  return () => {
    observer?.unobserve(label);
    labels.delete(label);
    inView.delete(label);
  };
}
