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

pub struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    sent: u64,
    pub tab: Value,
    session: Value,
    /// Each address that the page has asked for.
    pub requests: Vec<String>,
}

pub struct Tab {
    target: Value,
    session: Value,
}

impl Browser {
    pub fn start(home: &Home) -> Self {
        // Its sandbox refuses root.
        let sandbox = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
        let line = format!("exec chromium {FLAGS} {sandbox} --user-data-dir=profile about:blank 3<&0 4>&1 <&- >&2");
        let mut command = Command::new("sh");
        command.args(["-c", &line]).current_dir(home.path("")).env("HOME", home.path("")).env_remove("DISPLAY");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser =
            Self { child, replies, sent: 0, tab: Value::Null, session: Value::Null, requests: Vec::new() };
        browser.new_tab();
        browser
    }

    /// Opens a blank tab and goes to it. It gives the tab that was left, if any.
    pub fn new_tab(&mut self) -> Tab {
        let left = Tab { target: self.tab.take(), session: self.session.take() };
        self.tab = self.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": self.tab["targetId"], "flatten": true});
        self.session = self.call("Target.attachToTarget", attach)["sessionId"].take();
        for part in ["Page", "Runtime", "Network"] {
            self.call(&format!("{part}.enable"), json!({}));
        }
        left
    }

    /// Goes to the `other` tab, and leaves the present one in its place.
    pub fn switch_tab(&mut self, other: &mut Tab) {
        std::mem::swap(&mut self.tab, &mut other.target);
        std::mem::swap(&mut self.session, &mut other.session);
        self.call("Target.activateTarget", self.tab.clone());
        self.frames(2);
    }

    /// Makes it a touch screen of this size in CSS pixels.
    pub fn be_a_phone(&mut self, [width, height]: [u32; 2], pixel_ratio: u32) {
        let phone = json!({"width": width, "height": height, "deviceScaleFactor": pixel_ratio, "mobile": true});
        self.call("Emulation.setDeviceMetricsOverride", phone);
        self.call("Emulation.setTouchEmulationEnabled", json!({"enabled": true, "maxTouchPoints": 5}));
    }

    /// Fails if the page has thrown anything.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.sent += 1;
        let mut call = json!({"id": self.sent, "method": method, "params": parameters});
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
            self.requests.extend(reply["params"]["request"]["url"].as_str().map(String::from));
            if reply["id"] == self.sent {
                return reply["result"].take();
            }
        }
    }

    /// Has `script` run before any of a page's own.
    pub fn prepare(&mut self, script: &str) {
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": script}));
    }

    pub fn open(&mut self, page: &Path) {
        self.eval("window.boxhop && (boxhop = {})");
        self.call("Page.navigate", json!({"url": format!("file://{}", page.display())}));
    }

    pub fn eval(&mut self, script: &str) -> Value {
        let mut reply =
            self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true, "awaitPromise": true}));
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    pub fn until(&mut self, script: &str) {
        eventually(script, || (self.eval(script) == true).then_some(()));
    }

    pub fn until_screen(&mut self, name: &str) {
        self.until(&format!("window.boxhop?.screen == '{name}'"));
    }

    pub fn frames(&mut self, count: u32) {
        self.eval(&format!(
            "(async () => {{ for (let n = 0; n < {count}; n++) await new Promise(requestAnimationFrame) }})()"
        ));
    }

    /// `action` is `keyDown` or `keyUp`.
    pub fn key(&mut self, action: &str, code: &str) {
        self.key_with(action, code, 0);
    }

    /// The same, with these modifiers held: 1 for Alt and 2 for Ctrl.
    pub fn key_with(&mut self, action: &str, code: &str, modifiers: u8) {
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

    pub fn press(&mut self, code: &str) {
        self.key("keyDown", code);
        self.frames(12);
        self.key("keyUp", code);
        self.frames(2);
    }

    /// Presses each of these space-separated keys for a frame.
    pub fn press_each(&mut self, codes: &str) {
        for code in codes.split(' ') {
            self.key("keyDown", code);
            self.key("keyUp", code);
        }
        self.frames(3);
    }

    /// Where an element is, in CSS pixels.
    pub fn area(&mut self, id: &str) -> Rect {
        let corners = "(it) => ({ min: [it.left, it.top], max: [it.right, it.bottom] })";
        serde_json::from_value(self.eval(&format!("({corners})(byId('{id}').getBoundingClientRect())"))).unwrap()
    }

    /// `action` is `touchStart`, `touchMove`, `touchEnd` or `touchCancel`.
    pub fn touch_at(&mut self, action: &str, points: &[Vec2]) {
        let points = Vec::from_iter(points.iter().map(|point| json!({"x": point.x, "y": point.y})));
        self.call("Input.dispatchTouchEvent", json!({"type": action, "touchPoints": points}));
    }

    pub fn tap(&mut self, point: Vec2) {
        self.touch_at("touchStart", &[point]);
        self.touch_at("touchEnd", &[]);
        self.frames(3);
    }

    pub fn click(&mut self, x: u32, y: u32) {
        for action in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": action, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
        }
    }

    /// With a finger on the right-hand side of each of these `controls`.
    pub fn touch(&mut self, action: &str, controls: &[&str]) {
        let areas = Vec::from_iter(controls.iter().map(|id| self.area(id)));
        self.touch_at(action, &Vec::from_iter(areas.iter().map(|area| area.centre().with_x(area.max.x - 12.0))));
    }

    pub fn recording(&mut self) -> String {
        self.eval("boxhop.recording()").as_str().unwrap().into()
    }
}

impl Drop for Browser {
    /// It leaves when its pipe is closed.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}
