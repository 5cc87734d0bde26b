import type { JSX } from 'preact';

interface ZoomLinkProps {
  readonly text: string;
  readonly atNs?: number;
  readonly zoomTo?: (instantNs: number) => void;
}

/** A figure that leads to its instant, where it has one and there is an inspector to show it. */
export function ZoomLink({ text, atNs, zoomTo }: ZoomLinkProps): JSX.Element {
  if (atNs === undefined || !zoomTo) return <span>{text}</span>;
  return (
    <button type="button" class="link" title="Zoom to this instant" onClick={() => zoomTo(atNs)}>
      {text}
    </button>
  );
}
