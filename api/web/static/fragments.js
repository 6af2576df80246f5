// Asks the server for part of a page. With a body it is a POST. A failure throws words that can be shown.
export async function fetchFragment(address, body) {
  const headers = { "X-Fragment": "1" };
  const response = await fetch(address, { headers, body, method: body ? "POST" : "GET" }).catch(() => {
    throw new Error("TalentFlow did not answer. Reload the page to see how things stand.");
  });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Error(problem.detail ?? "Something went wrong. Reload the page to see how things stand.");
  }
  const template = document.createElement("template");
  template.innerHTML = await response.text();
  return template.content;
}

export function fieldsOf(form, submitter) {
  return new URLSearchParams(new FormData(form, submitter));
}

export function warning(text) {
  return Object.assign(document.createElement("p"), { className: "text warning", textContent: text });
}
