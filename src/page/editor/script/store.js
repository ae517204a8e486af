// Keeps the designer's files in the browser's IndexedDB, and tells other tabs of each change.

const DATABASE = "boxhop/editor";
const DATABASE_VERSION = 1;
// Holds each file's bytes, by its path.
const FILES = "files";
// The key, in both the tab's and the site's storage, of the path that was last open.
const LAST_PATH = "boxhop-editor/last-path";
const RETRY_MILLISECONDS = 2000;

const otherTabs = new BroadcastChannel(DATABASE);
// The bytes of each changed file that hasn't been stored yet, by its path. They are null for a deleted file.
const unstored = new Map();
let database;
let isStoring = false;

// Resolves to the result of an IndexedDB request.
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

// Opens the database, and resolves to each stored file's path and bytes. There are none if the browser refuses.
async function readStoredFiles() {
  try {
    const opening = indexedDB.open(DATABASE, DATABASE_VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore(FILES);
    const opened = await resultOf(opening);
    const store = opened.transaction(FILES).objectStore(FILES);
    const [paths, contents] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
    // Nothing is written unless all was read, since a new file could then replace one that is stored.
    database = opened;
    return paths.map((path, index) => [path, contents[index]]);
  } catch {
    return [];
  }
}

// Writes the changed files, all or none. If that fails, it warns the designer and tries again later.
async function storeChanges() {
  if (isStoring || unstored.size === 0) return;
  isStoring = true;
  const changes = [...unstored];
  try {
    const transaction = database.transaction(FILES, "readwrite");
    const store = transaction.objectStore(FILES);
    for (const [path, bytes] of changes) {
      if (bytes) store.put(bytes, path);
      else store.delete(path);
    }
    transaction.commit();
    await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
    for (const [path, bytes] of changes) {
      if (unstored.get(path) === bytes) unstored.delete(path);
    }
    otherTabs.postMessage(changes);
    showWarning("");
  } catch {
    showWarning(EDITOR_MESSAGES.notKept);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  }
  isStoring = false;
  storeChanges();
}

// Returns the path that this tab last had open, or else the one that any tab had.
function readLastPath() {
  try {
    return sessionStorage.getItem(LAST_PATH) ?? localStorage.getItem(LAST_PATH);
  } catch {
    return null;
  }
}

function rememberPath(path) {
  try {
    sessionStorage.setItem(LAST_PATH, path);
    localStorage.setItem(LAST_PATH, path);
  } catch {
    // The next visit then begins at the first game.
  }
}

addEventListener("beforeunload", (event) => {
  if (unstored.size > 0) event.preventDefault();
});

