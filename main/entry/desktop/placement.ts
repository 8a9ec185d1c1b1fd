export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Less than this of a window cannot be grabbed and moved. */
const LEAST_VISIBLE = 100;

function overlap(a: Rectangle, b: Rectangle): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.min(width, height) < LEAST_VISIBLE ? 0 : width * height;
}

/** Fits a window into the display that shows most of it. Where none does any more, it is centred on the primary. */
export function place(saved: Rectangle, displays: Rectangle[], primary: Rectangle): Rectangle {
  const [home] = displays
    .filter((each) => overlap(saved, each) > 0)
    .sort((a, b) => overlap(saved, b) - overlap(saved, a));
  const area = home ?? primary;
  const width = Math.min(saved.width, area.width);
  const height = Math.min(saved.height, area.height);
  const offset = (wanted: number, room: number): number =>
    home ? Math.min(Math.max(wanted, 0), room) : Math.round(room / 2);
  return {
    x: area.x + offset(saved.x - area.x, area.width - width),
    y: area.y + offset(saved.y - area.y, area.height - height),
    width,
    height,
  };
}
