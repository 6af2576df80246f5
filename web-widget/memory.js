// What a tab keeps from one page to the next. A browser may refuse or run out, and the chat works without it.

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(name));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    sessionStorage.removeItem(name);
    if (value) sessionStorage.setItem(name, JSON.stringify(value));
  } catch {
    // The next page starts afresh.
  }
}
