// On a shared device, whatever someone typed and walked away from must not greet the next person.

const IDLE_MS = 120_000;
const form = document.querySelector("form");
let timer;

function keepAwake() {
  clearTimeout(timer);
  timer = setTimeout(() => location.replace(form.action), IDLE_MS);
}

for (const type of ["input", "pointerdown", "keydown"]) addEventListener(type, keepAwake);
form.addEventListener("submit", () => clearTimeout(timer));
addEventListener("pagehide", () => form.reset());
if (document.querySelector("[role=alert]")) keepAwake();
