// The browser's storage. It is read again before each save, and whenever another tab may have changed it.

const STORAGE_RETRY_MILLISECONDS = 2000;
let isStorageRefused = false;
let storageMayHaveChanged = false;
// After a failure, the storage isn't tried again until this time.
let storageRetryTime = 0;

// Notes that the storage has failed. The module is told only of the first failure in a row.
function onStorageFailure() {
  if (!isStorageRefused) events.push("refused");
  isStorageRefused = true;
  storageMayHaveChanged = true;
  storageRetryTime = performance.now() + STORAGE_RETRY_MILLISECONDS;
}

// Returns all of boxhop's keys with their texts, or null if the browser forbids that.
function readStorage() {
  try {
    storageMayHaveChanged = false;
    return Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.startsWith("boxhop/")));
  } catch {
    onStorageFailure();
    return null;
  }
}

// Reads the storage if there is something to save or it may have changed. Otherwise returns null.
function readStorageIfDue() {
  const isWanted = storageMayHaveChanged || reply.has_unsaved;
  return isWanted && performance.now() >= storageRetryTime ? readStorage() : null;
}

// Makes the writes that the module has asked for, and tells it if they all succeed.
function writeStorage(writes) {
  let hasFailed = false;
  for (const { key, text, backup } of writes) {
    try {
      if (backup) localStorage.setItem(backup.key, backup.text);
      localStorage.setItem(key, text);
    } catch {
      hasFailed = true;
    }
  }
  if (hasFailed) {
    onStorageFailure();
  } else {
    isStorageRefused = false;
    events.push("saved");
  }
}

for (const name of ["storage", "focus", "pageshow"]) {
  addEventListener(name, () => { storageMayHaveChanged = true; });
}

