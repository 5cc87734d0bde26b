import type { JSX } from 'preact';

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  play: 'M4.5 2.8v10.4L13 8z',
  stop: 'M4 4h8v8H4z',
  record: 'M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9z',
  previous: 'M10 3.5 5.5 8l4.5 4.5',
  next: 'M6 3.5 10.5 8 6 12.5',
  down: 'M4.5 6.5 8 10l3.5-3.5',
  reply: 'M2 3h12v8H7.5L4.5 13.5V11H2z',
  flag: 'M4 14V2.5h8.5l-2 3 2 3H4',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  close: 'M4 4l8 8M12 4l-8 8',
  check: 'M3 8.5l3.3 3.3L13 4.5',
  warning: 'M8 2.2 14.3 13.5H1.7zM8 6.5v3M8 11.5v.1',
  info: 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8zM8 7.3V11M8 5v.1',
  keyboard: 'M1.5 4h13v8.5h-13zM4.2 6.8h.1M6.7 6.8h.1M9.2 6.8h.1M11.7 6.8h.1M5 9.8h6',
  sliders: 'M2 5h12M2 11h12M10.5 3v4M5.5 9v4',
  download: 'M8 2.5v8M4.8 7.5 8 10.7l3.2-3.2M3 13.5h10',
  copy: 'M5.5 5.5h8v8h-8zM2.5 10.5v-8h8',
  trash: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9',
  folder: 'M1.8 3.5h4.4l1.5 1.7h6.5v7.6H1.8z',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.4 10.4 14 14',
  wave: 'M2 7v2M5 4.5v7M8 2v12M11 5.5v5M14 7v2',
  list: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  target: 'M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM8 1.5v4M8 10.5v4M1.5 8h4M10.5 8h4',
  timer: 'M8 4a5 5 0 1 0 0 10A5 5 0 0 0 8 4zM8 6.5V9l1.6 1M6.3 1.7h3.4',
  theme: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M8 5.5l3-2.3M8 9l5.3-3.6M8 12.3l5.8-3.8',
  print: 'M4.5 6V2.5h7V6M4.5 11.5H2V6h12v5.5h-2.5M4.5 9.5h7V14h-7z',
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
