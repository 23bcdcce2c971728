import {el} from "./dom";
import {icon} from "./icons";

const KEY = "testtape-theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

/** Storage throws where a frame or a setting forbids it. */
function stored(use: (storage: Storage) => unknown): unknown {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** The colours follow the system, until the reader picks the others. */
export function themeButton(changed: () => void): HTMLElement {
  const apply = (dark: boolean): void => {
    root.dataset.theme = dark ? "dark" : "light";
    button.setAttribute("aria-pressed", String(dark));
  };
  const button = el("button", {"id": "theme", "class": "button square", "aria-label": "Dark mode", "onclick": () => {
    const dark = root.dataset.theme !== "dark";
    apply(dark);
    stored(storage => { storage.setItem(KEY, dark === system.matches ? "" : String(dark)); });
    changed();
  }}, icon("moon"));
  system.onchange = () => {
    apply(system.matches);
    changed();
  };
  const choice = stored(storage => storage.getItem(KEY));
  apply(choice ? choice === "true" : system.matches);
  return button;
}
