// Runs in the browser: the viewers in the race. A page loads the libraries of its own viewer only.

/** @typedef {{open(file: File): Promise<unknown>, find?(text: string): Promise<number> | number}} Viewer */
/** @typedef {(host: HTMLElement) => Promise<Viewer>} Mount */

/** @type {Mount} */
export async function buildfold(host) {
  await import('/some/path/buildfold.js');
  const viewer = host.appendChild(document.createElement('build-fold'));
  viewer.style.cssText = 'display:block;height:100%';
  return {open: file => viewer.open(file), find: async text => (await viewer.find(text)).matches};
}

/** @type {Mount} A plain-text editor, with no colours and no phases. */
export async function CodeMirror(parent) {
  const {EditorState} = await import('@codemirror/state');
  const {EditorView, lineNumbers} = await import('@codemirror/view');
  const {RegExpCursor} = await import('@codemirror/search');
  let view;
  return {
    async open(file) {
      const extensions = [lineNumbers(), EditorState.readOnly.of(true), EditorView.theme({'&': {height: '100%'}})];
      view = new EditorView({doc: await file.text(), extensions, parent});
    },
    find(text) {
      const cursor = new RegExpCursor(view.state.doc, text, {ignoreCase: true});
      let matches = 0;
      while (!cursor.next().done) matches++;
      return matches;
    },
  };
}

/** @type {Mount} A log viewer with colours. Its search has no programming interface. */
export async function PatternFly(host) {
  const {createElement} = (await import('react')).default;
  const {createRoot} = (await import('react-dom/client')).default;
  const {LogViewer} = await import('@patternfly/react-log-viewer');
  return {
    async open(file) {
      createRoot(host).render(createElement(LogViewer, {data: await file.text(), height: 800, isTextWrapped: false}));
      while (!host.querySelector('[class*=log-viewer__text]')) await new Promise(requestAnimationFrame);
    },
  };
}
