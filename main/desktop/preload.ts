import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge } from './contract.ts';

const bridge: Bridge = {
  shell: (name, request) => ipcRenderer.invoke('shell', name, request),
  onCommand: (listener) => void ipcRenderer.on('command', (_event, command) => listener(command)),
  pathOf: (file) => webUtils.getPathForFile(file),
};
contextBridge.exposeInMainWorld('turnscope', bridge);

// The context bridge cannot carry a port, and would copy an hour of audio once more.
window.addEventListener('message', ({ source, data, ports }) => {
  if (source === window && ports.length === 1) ipcRenderer.postMessage('job', data, [ports[0]]);
});
