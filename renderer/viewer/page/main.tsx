// The HTML report's script.
import '../../app/no-eval.ts';
import { render } from 'preact';
import { Button } from '../../components/button.tsx';
import { readPalette } from '../../components/palette.ts';
import { RunView } from '../run-view.tsx';
import { pageData, pageSource } from './page-source.ts';
import { Paper } from './paper.tsx';

const data = pageData();
const source = pageSource(data);
const root = document.documentElement;
const [screen, sheets] = ['screen', 'sheets'].map((id) =>
  document.body.appendChild(Object.assign(document.createElement('div'), { id })),
);
const layOutPaper = (): void => render(<Paper source={source} />, sheets);

function switchTheme(): void {
  root.dataset.theme = readPalette().text === readPalette('light').text ? 'dark' : 'light';
}

document.title = `${data.title} · Turnscope report`;
root.classList.toggle('on-paper', data.paper);
if (data.paper) layOutPaper();
else {
  addEventListener('beforeprint', layOutPaper);
  const actions = (
    <>
      <Button kind="quiet" icon="print" label="Print the lab report" onClick={() => print()} />
      <Button kind="quiet" icon="theme" label="Light or dark" onClick={switchTheme} />
    </>
  );
  render(<RunView source={source} actions={actions} />, screen);
}
