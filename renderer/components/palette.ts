// The design tokens as plain colours, since a canvas cannot read CSS variables.
import { useEffect, useState } from 'preact/hooks';

const TOKENS = [
  ...['surface', 'sunken', 'line', 'line-strong', 'grid', 'text', 'muted', 'accent', 'selected'],
  ...['good', 'warn', 'bad', 'caller', 'agent', 'ingress', 'playout'],
  ...['series-1', 'series-2', 'series-3', 'series-4', 'series-5', 'series-6'],
] as const;

export type Colour = (typeof TOKENS)[number];
export type Palette = Readonly<Record<Colour | 'font', string>>;

export function seriesColour(index: number): Colour {
  return `series-${(index % 6) + 1}` as Colour;
}

export function translucent(colour: string, opacity: number): string {
  return colour.replace(/^rgb\((.*)\)$/, `rgba($1, ${opacity})`);
}

/** `scheme` overrides the theme, for what goes on paper. */
export function readPalette(scheme?: 'light'): Palette {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.colorScheme = scheme ?? '';
  const colours = TOKENS.map((token) => {
    probe.style.color = `var(--${token})`;
    return [token, getComputedStyle(probe).color];
  });
  const font = getComputedStyle(probe).fontFamily;
  probe.remove();
  return { ...Object.fromEntries(colours), font };
}

export function usePalette(): Palette {
  const [palette, setPalette] = useState(() => readPalette());
  useEffect(() => {
    const update = (): void => setPalette(readPalette());
    const system = matchMedia('(prefers-color-scheme: dark)');
    const chosen = new MutationObserver(update);
    system.addEventListener('change', update);
    chosen.observe(document.documentElement, { attributeFilter: ['data-theme'] });
    return () => {
      system.removeEventListener('change', update);
      chosen.disconnect();
    };
  }, []);
  return palette;
}
