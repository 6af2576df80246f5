// The <talentflow-assistant> element. This is the only code that runs in the host page: the conversation lives in a
// frame on TalentFlow's origin, which takes context from here and sends nothing back. It loads as a module or not.
(() => {
  const TAG = "talentflow-assistant";
  if (customElements.get(TAG)) return;

  const script = document.currentScript ?? document.querySelector(`script[src*="/widget/${TAG}.js"]`);
  const server = new URL(script.src).origin;

  // A constructed sheet, because the host's own policy may forbid <style>.
  const styles = new CSSStyleSheet();
  styles.replaceSync(`
    :host { display: block; height: 640px; }
    :host([hidden]), [hidden] { display: none; }
    iframe { box-sizing: border-box; width: 100%; height: 100%; border: 1px solid #80808040; border-radius: 14px; }
    button { display: none; }
    :host([floating]) { position: fixed; right: 16px; bottom: 16px; z-index: 2147483000; height: auto; }
    :host([floating]) iframe {
      position: absolute; right: 0; bottom: 64px; width: min(440px, 100vw - 32px); height: min(700px, 100dvh - 96px);
      box-shadow: 0 16px 48px #0003;
    }
    :host([floating]:not([open])) iframe { display: none; }
    :host([floating]) button {
      display: grid; place-items: center; width: 52px; height: 52px; border: 0; border-radius: 50%; cursor: pointer;
      background: #4f46e5; color: #fff; box-shadow: 0 4px 16px #0003;
    }
    button:focus-visible { outline: 2px solid #4f46e5; outline-offset: 3px; }
    svg { width: 24px; fill: none; stroke: currentColor; stroke-width: 2.2; stroke-linecap: round; }
  `);

  class Assistant extends HTMLElement {
    static observedAttributes = ["candidate", "job", "open"];
    #frame = document.createElement("iframe");
    #launcher = document.createElement("button");
    #symbol = document.createElementNS("http://www.w3.org/2000/svg", "path");

    constructor() {
      super();
      this.#frame.title = "TalentFlow assistant";
      this.#frame.src = `${server}/widget/frame?${new URLSearchParams({ host: location.origin })}`;
      this.#frame.addEventListener("load", () => this.#passContext());
      const picture = document.createElementNS(this.#symbol.namespaceURI, "svg");
      picture.setAttribute("viewBox", "0 0 24 24");
      picture.append(this.#symbol);
      this.#launcher.append(picture);
      this.#launcher.ariaLabel = "TalentFlow assistant";
      this.#launcher.addEventListener("click", () => this.toggleAttribute("open") && this.#frame.focus());
      this.#drawLauncher();
      const root = this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [styles];
      root.append(this.#frame, this.#launcher);
    }

    attributeChangedCallback(name) {
      if (name === "open") this.#drawLauncher();
      else this.#passContext();
    }

    #drawLauncher() {
      const isOpen = this.hasAttribute("open");
      this.#launcher.ariaExpanded = isOpen;
      this.#symbol.setAttribute("d", isOpen ? "M6 6l12 12M18 6 6 18" : "M4 6.5h16M7.5 12h9M10.5 17.5h3");
    }

    #passContext() {
      const context = { candidate: this.getAttribute("candidate"), job: this.getAttribute("job") };
      // Until the frame has loaded, its document is still this page's to read and there is nobody to tell.
      if (!this.#frame.contentDocument) this.#frame.contentWindow?.postMessage({ context }, server);
    }
  }
  customElements.define(TAG, Assistant);

  function floatUnlessPlaced() {
    if (document.querySelector(TAG) || script.hasAttribute("data-manual")) return;
    const element = document.createElement(TAG);
    element.toggleAttribute("floating");
    document.body.append(element);
  }
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", floatUnlessPlaced);
  else floatUnlessPlaced();
})();
