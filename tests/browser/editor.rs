//! The editor's page, driven by a real mouse and keys.

use std::fs;
use std::path::{Path, PathBuf};

use boxhop::format::built_in_levels;
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::common::{Home, eventually, text};
use crate::run_with_rust;

/// Places in a window of 1280 x 800.
const SKY: [u32; 2] = [600, 330];
const DOWNLOAD: [u32; 2] = [100, 22];
const LEVELS_TAB: [u32; 2] = [180, 67];
const ADD_A_LEVEL: [u32; 2] = [70, 224];
const EXPORT: [u32; 2] = [1200, 22];
const OTHER_EXPORTS: [u32; 2] = [1255, 22];
const FIRST_OTHER_EXPORT: [u32; 2] = [1170, 54];

/// The editor's page in a browser whose downloads go to the test's own folder.
struct Page {
    browser: Browser,
    path: PathBuf,
    home: Home,
}

impl Page {
    /// Exports the editor, and opens it once `prepare` has set the browser up.
    fn open_with(prepare: impl FnOnce(&mut Browser)) -> Self {
        let home = Home::new();
        run_with_rust(home.command("export --editor -o editor.html")).ok();
        let mut browser = Browser::start(&home);
        prepare(&mut browser);
        let mut page = Self { browser, path: home.path("editor.html"), home };
        page.load();
        page
    }

    fn open() -> Self {
        Self::open_with(|_| {})
    }

    /// Loads the page afresh in the current tab.
    fn load(&mut self) -> &mut Self {
        let window = json!({"width": 1280, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        self.browser.call("Emulation.setDeviceMetricsOverride", window);
        self.browser.call("Page.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": self.home.path("")}));
        self.browser.open(&self.path);
        self.browser.wait_until("Boolean(window.boxhop?.editor)");
        self.browser.wait_frames(3);
        self
    }

    fn click(&mut self, [x, y]: [u32; 2]) -> &mut Self {
        self.browser.call("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": x, "y": y}));
        self.browser.wait_frames(2);
        self.browser.click(x, y);
        self.browser.wait_frames(6);
        self
    }

    fn drop_files(&mut self, names: &[&str]) -> &mut Self {
        let files = Vec::from_iter(names.iter().map(|name| self.home.path(name)));
        let data = json!({"items": [], "files": files, "dragOperationsMask": 1});
        for action in ["dragEnter", "dragOver", "drop"] {
            self.browser.call("Input.dispatchDragEvent", json!({"type": action, "x": 600, "y": 300, "data": data}));
        }
        self
    }

    fn open_text(&mut self, text: &str) -> &mut Self {
        self.browser.eval(&format!("boxhop.editor.open({})", json!(text)));
        self.browser.wait_frames(3);
        self
    }

    /// Returns the level's text, once every change has been stored.
    fn text(&mut self) -> String {
        self.browser.wait_until("unstored.size == 0");
        self.browser.eval("boxhop.editor.text()").as_str().unwrap().into()
    }

    fn waits_for_text(&mut self, words: &str) -> &mut Self {
        self.browser.wait_until(&format!("boxhop.editor.text().includes({})", json!(words)));
        self
    }

    fn report(&mut self) -> Value {
        eventually("a report", || Some(self.browser.eval("boxhop.editor.report()")).filter(Value::is_object))
    }

    fn downloaded(&self, name: &str) -> PathBuf {
        eventually(name, || Some(self.home.path(name)).filter(|path| size_of_file(path) > 0))
    }
}

fn size_of_file(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

#[test]
fn a_game_of_two_levels_outlasts_a_reload_and_its_exported_page_is_won() {
    let mut page = Page::open();
    assert!(size_of_file(&page.path) < 5_000_000);
    let blank = page.text();
    let first = page.click(SKY).text();
    assert_eq!(first.matches('#').count(), blank.matches('#').count() + 1);
    assert_eq!(page.load().text(), first);
    page.click(LEVELS_TAB).click(ADD_A_LEVEL).load();
    assert_eq!(page.browser.eval("document.title"), "level-2.txt - boxhop editor");

    let game = page.click(EXPORT).downloaded("my-game.html");
    assert!(size_of_file(&game) < 1_500_000);
    let is_local = |url: &String| ["file:", "data:", "blob:"].iter().any(|scheme| url.starts_with(scheme));
    assert!(page.browser.requests.iter().all(is_local), "{:?}", page.browser.requests);
    let browser = &mut page.browser;
    browser.call("Emulation.clearDeviceMetricsOverride", json!({}));
    for key in ["level-1", "level-2"] {
        browser.open(&game);
        browser.wait_for_screen("title");
        browser.press("Enter");
        browser.press("Enter");
        browser.wait_for_screen("playing");
        browser.send_key("keyDown", "ArrowRight");
        browser.wait_until("boxhop.screen != 'playing'");
        assert!(browser.recording().contains(key));
    }
}

#[test]
fn its_report_is_that_of_the_command() {
    let mut page = Page::open();
    let pit = text("", "...... @....G ##..## ##..## ##..## ##..## ######");
    let (_, springs) = built_in_levels().iter().find(|(name, _)| *name == "springs").unwrap();
    for level in [&pit, *springs, "@..#..G\n#######", "@...\n####"] {
        page.home.write("level.txt", level);
        let mut native = page.home.run("playtest level.txt --json --states 3000000 --memory 256").json().remove(0);
        let mut in_page = page.open_text(level).report();
        for report in [&mut native, &mut in_page] {
            report["millis"].take();
            report["level"].take();
        }
        assert_eq!(in_page, native);
    }
}

#[test]
fn a_link_plays_its_level_in_another_browser_and_what_it_holds_stays_text() {
    let level = text("name = '</title></script><script>parent.broken = 1</script>'", "@.G ###");
    let mut sender = Page::open();
    sender.open_text(&level).click(OTHER_EXPORTS).click(FIRST_OTHER_EXPORT);
    let link = sender.browser.eval("byId('address').value");
    assert!(link.as_str().unwrap().starts_with("#level="), "a path on the sender's disk is left out: {link}");
    drop(sender);

    let mut friend = Page::open();
    friend.browser.eval(&format!("location.hash = {link}"));
    let game = "document.querySelector('iframe')?.contentWindow.boxhop";
    friend.browser.wait_until(&format!("{game}?.screen == 'playing'"));
    crate::win_until(&mut friend.browser, &format!("{game}.screen != 'playing'"));
    assert_eq!(friend.browser.eval("[typeof broken, location.hash]"), json!(["undefined", link]));
    assert_eq!(friend.browser.eval("byId('leave').click(); location.hash"), "");
    assert_eq!(friend.load().text(), level);

    friend.browser.eval(&format!("location.hash = {link}.slice(0, -5)"));
    friend.browser.wait_until("location.hash == ''");
    assert_eq!(friend.text(), level);
}

#[test]
fn a_download_opens_again_and_a_dropped_image_or_map_opens() {
    let mut page = Page::open();
    let painted = page.click(SKY).text();
    page.click(DOWNLOAD).downloaded("my-game.zip");
    page.open_text("@G\n##").drop_files(&["my-game.zip"]).waits_for_text(&painted);

    page.home.write("cave.txt", "@..G\n####\n");
    page.home.run("export cave.txt -o map.tmx").ok();
    page.drop_files(&["cave.txt"])
        .waits_for_text("@..G")
        .drop_files(&["map.png"])
        .waits_for_text("backdrop = \"map.png\"");
    page.drop_files(&["map.tmx", "map.tsx", "map.png", "map.legend.toml"]).waits_for_text("<map");
    assert_eq!(page.report()["verdict"], "beatable");
}

#[test]
fn a_second_tab_takes_in_what_the_first_has_painted() {
    let mut page = Page::open();
    page.text();
    let mut first_tab = page.browser.new_tab();
    let painted = page.load().click(SKY).text();
    page.browser.switch_tab(&mut first_tab);
    page.waits_for_text(&painted);
}

#[test]
fn where_storage_is_refused_the_editor_works_and_says_so() {
    let mut page =
        Page::open_with(|browser| browser.run_before_page("indexedDB.open = () => { throw new Error('refused') }"));
    page.browser.wait_until("byId('warning').textContent.includes('Press Download')");
    page.click(DOWNLOAD).downloaded("my-game.zip");
}
