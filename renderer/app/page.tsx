import type { ComponentChildren, JSX } from 'preact';
import { useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from '../components/button.tsx';
import { Failure } from '../components/states.tsx';
import { messageOf } from '../components/use-async.ts';

/** One screen or document. It stays alive while out of view, and a fault in it leaves the others working. */
export function Page({ inView, children }: { inView: boolean; children: ComponentChildren }): JSX.Element {
  const element = useRef<HTMLElement>(null);
  const [fault, retry] = useErrorBoundary((error) => console.error(error));
  useLayoutEffect(() => {
    // The keyboard follows, unless the user is working down the sidebar.
    if (inView && !document.activeElement?.matches('.sidebar :focus-visible')) element.current?.focus();
  }, [inView]);
  return (
    <main ref={element} tabIndex={-1} hidden={!inView}>
      {fault ? (
        <Failure title="Turnscope could not draw this" detail={messageOf(fault)}>
          <Button onClick={retry}>Try again</Button>
        </Failure>
      ) : (
        children
      )}
    </main>
  );
}
