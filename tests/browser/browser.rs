//! Headless Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use boxhop::engine::Rect;
use boxhop::glam::Vec2;
use serde_json::{Value, json};

use crate::common::{Home, eventually};

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-dev-shm-usage --disable-quic --no-first-run \
                     --disable-background-networking --disable-component-update --disable-sync --window-size=800,600";

/// A running Chromium, with one current tab.
pub struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    /// The id of the last call.
    last_id: u64,
    /// The current tab, as the parameters of a `Target` call.
    pub tab: Value,
    session: Value,
    /// Each address that the page has asked for.
    pub requests: Vec<String>,
}

/// A tab that isn't the current one.
pub struct Tab {
    target: Value,
    session: Value,
}

impl Browser {
    /// Starts Chromium with a blank tab, and with its profile in `home`.
    pub fn start(home: &Home) -> Self {
        // Chromium's sandbox refuses to run as root.
        let sandbox = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
        let line = format!("exec chromium {FLAGS} {sandbox} --user-data-dir=profile about:blank 3<&0 4>&1 <&- >&2");
        let mut command = Command::new("sh");
        command.args(["-c", &line]).current_dir(home.path("")).env("HOME", home.path("")).env_remove("DISPLAY");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser =
            Self { child, replies, last_id: 0, tab: Value::Null, session: Value::Null, requests: Vec::new() };
        browser.new_tab();
        browser
    }

    /// Opens a blank tab and makes it current. Returns the tab that was current before.
    pub fn new_tab(&mut self) -> Tab {
        let previous = Tab { target: self.tab.take(), session: self.session.take() };
        self.tab = self.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": self.tab["targetId"], "flatten": true});
        self.session = self.call("Target.attachToTarget", attach)["sessionId"].take();
        for part in ["Page", "Runtime", "Network"] {
            self.call(&format!("{part}.enable"), json!({}));
        }
        previous
    }

    /// Makes the `other` tab current, and stores the tab that was current in `other`.
    pub fn switch_tab(&mut self, other: &mut Tab) {
        std::mem::swap(&mut self.tab, &mut other.target);
        std::mem::swap(&mut self.session, &mut other.session);
        self.call("Target.activateTarget", self.tab.clone());
        self.wait_frames(2);
    }

    /// Makes the current tab a touch screen of this size in CSS pixels.
    pub fn emulate_phone(&mut self, [width, height]: [u32; 2], pixel_ratio: u32) {
        let phone = json!({"width": width, "height": height, "deviceScaleFactor": pixel_ratio, "mobile": true});
        self.call("Emulation.setDeviceMetricsOverride", phone);
        self.call("Emulation.setTouchEmulationEnabled", json!({"enabled": true, "maxTouchPoints": 5}));
    }

    /// Calls a DevTools `method` and returns its result. Panics if the page has thrown an exception in the meantime.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let mut call = json!({"id": self.last_id, "method": method, "params": parameters});
        if !self.session.is_null() {
            call["sessionId"] = self.session.clone();
        }
        write!(self.child.stdin.as_ref().unwrap(), "{call}\0").expect("these tests need `chromium`");
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "`chromium` is missing, or has stopped");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            assert!(reply["error"].is_null() && reply["method"] != "Runtime.exceptionThrown", "{method}: {reply}");
            if let Some(url) = reply["params"]["request"]["url"].as_str() {
                self.requests.push(url.into());
            }
            if reply["id"] == self.last_id {
                return reply["result"].take();
            }
        }
    }

    /// Makes `script` run in each page that is opened from now on, before any of its own scripts.
    pub fn run_before_page(&mut self, script: &str) {
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": script}));
    }

    /// Starts to load the file `page` in the current tab.
    pub fn open(&mut self, page: &Path) {
        // Otherwise the old page could answer a wait that is meant for the new one.
        self.eval("window.boxhop && (boxhop = {})");
        self.call("Page.navigate", json!({"url": format!("file://{}", page.display())}));
    }

    /// Runs `script` in the page and returns its value. If that is a promise, waits for it.
    pub fn eval(&mut self, script: &str) -> Value {
        let mut reply =
            self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true, "awaitPromise": true}));
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    /// Runs `script` in the page again and again, until it gives `true`.
    pub fn wait_until(&mut self, script: &str) {
        eventually(script, || (self.eval(script) == true).then_some(()));
    }

    /// Waits until the game shows the screen `name`.
    pub fn wait_for_screen(&mut self, name: &str) {
        self.wait_until(&format!("window.boxhop?.screen == '{name}'"));
    }

    /// Waits until the page has drawn `count` more frames.
    pub fn wait_frames(&mut self, count: u32) {
        self.eval(&format!(
            "(async () => {{ for (let n = 0; n < {count}; n++) await new Promise(requestAnimationFrame) }})()"
        ));
    }

    /// Sends an event for the key that has this `code`. `action` is `keyDown` or `keyUp`.
    pub fn send_key(&mut self, action: &str, code: &str) {
        self.send_key_with_modifiers(action, code, 0);
    }

    /// Sends a key event with these `modifiers` held: 1 for Alt, and 2 for Ctrl. `action` is `keyDown` or `keyUp`.
    pub fn send_key_with_modifiers(&mut self, action: &str, code: &str, modifiers: u8) {
        let (key, number, text) = match code {
            "Space" => (" ", 32, " "),
            "Enter" => (code, 13, "\r"),
            "Escape" => (code, 27, ""),
            "ArrowRight" => (code, 39, ""),
            "ArrowDown" => (code, 40, ""),
            "ArrowLeft" => (code, 37, ""),
            "ArrowUp" => (code, 38, ""),
            "ControlLeft" => ("Control", 17, ""),
            "AltLeft" => ("Alt", 18, ""),
            // This is a German keyboard.
            "KeyY" => ("z", 90, "z"),
            "KeyR" => ("r", 82, "r"),
            _ => panic!("no number for {code}"),
        };
        let mut event =
            json!({"type": action, "code": code, "key": key, "windowsVirtualKeyCode": number, "text": text});
        event["modifiers"] = modifiers.into();
        self.call("Input.dispatchKeyEvent", event);
    }

    /// Holds the key that has this `code` for 12 frames, and releases it.
    pub fn press(&mut self, code: &str) {
        self.send_key("keyDown", code);
        self.wait_frames(12);
        self.send_key("keyUp", code);
        self.wait_frames(2);
    }

    /// Presses and at once releases each key in turn. `codes` is their codes, with spaces between them.
    pub fn tap_keys(&mut self, codes: &str) {
        for code in codes.split(' ') {
            self.send_key("keyDown", code);
            self.send_key("keyUp", code);
        }
        self.wait_frames(3);
    }

    /// Returns the area of the element that has this `id`, in CSS pixels.
    pub fn element_area(&mut self, id: &str) -> Rect {
        let corners = "(box) => ({ min: [box.left, box.top], max: [box.right, box.bottom] })";
        serde_json::from_value(self.eval(&format!("({corners})(byId('{id}').getBoundingClientRect())"))).unwrap()
    }

    /// Sends a touch event with a finger at each of the `points`. `action` is `touchStart`, `touchMove`, `touchEnd`
    /// or `touchCancel`.
    pub fn touch_at(&mut self, action: &str, points: &[Vec2]) {
        let points = Vec::from_iter(points.iter().map(|point| json!({"x": point.x, "y": point.y})));
        self.call("Input.dispatchTouchEvent", json!({"type": action, "touchPoints": points}));
    }

    /// Touches the screen at `point` and lets go.
    pub fn tap(&mut self, point: Vec2) {
        self.touch_at("touchStart", &[point]);
        self.touch_at("touchEnd", &[]);
        self.wait_frames(3);
    }

    /// Clicks the left mouse button at a point in CSS pixels.
    pub fn click(&mut self, x: u32, y: u32) {
        for action in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": action, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
        }
    }

    /// Sends a touch event with a finger on the right-hand side of each of the `controls`, which are ids of elements.
    pub fn touch_controls(&mut self, action: &str, controls: &[&str]) {
        let areas = Vec::from_iter(controls.iter().map(|id| self.element_area(id)));
        self.touch_at(action, &Vec::from_iter(areas.iter().map(|area| area.centre().with_x(area.max.x - 12.0))));
    }

    /// Returns the page's current or last run, as the text of a replay.
    pub fn recording(&mut self) -> String {
        self.eval("boxhop.recording()").as_str().unwrap().into()
    }
}

impl Drop for Browser {
    /// Waits for Chromium to exit. Waiting closes its pipe, which tells it to.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}
