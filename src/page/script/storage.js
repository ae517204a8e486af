// Storage. It is read again before each save, and whenever another tab may have changed it.

const RETRY_MILLISECONDS = 2000;
let [isRefused, mayHaveChanged, retryAt] = [false, false, 0];

function refuse() {
  if (!isRefused) events.push("refused");
  [isRefused, mayHaveChanged, retryAt] = [true, true, performance.now() + RETRY_MILLISECONDS];
}

function readStorage() {
  try {
    mayHaveChanged = false;
    return Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.startsWith("boxhop/")));
  } catch {
    refuse();
    return null;
  }
}

function writeStorage(writes) {
  let hasFailed = false;
  for (const { key, text, backup } of writes) {
    try {
      if (backup) localStorage.setItem(...backup);
      localStorage.setItem(key, text);
    } catch {
      hasFailed = true;
    }
  }
  if (hasFailed) return refuse();
  isRefused = false;
  events.push("saved");
}

for (const name of ["storage", "focus", "pageshow"]) addEventListener(name, () => { mayHaveChanged = true; });
