//! Headless Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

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
        browser.tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": browser.tab["targetId"], "flatten": true});
        browser.session = browser.call("Target.attachToTarget", attach)["sessionId"].take();
        for part in ["Page", "Runtime", "Network"] {
            browser.call(&format!("{part}.enable"), json!({}));
        }
        browser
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
        let (key, number, text) = match code {
            "Space" => (" ", 32, " "),
            "Enter" => (code, 13, "\r"),
            "Escape" => (code, 27, ""),
            "ArrowRight" => (code, 39, ""),
            "ArrowDown" => (code, 40, ""),
            "KeyR" => ("r", 82, "r"),
            _ => panic!("no number for {code}"),
        };
        let event = json!({"type": action, "code": code, "key": key, "windowsVirtualKeyCode": number, "text": text});
        self.call("Input.dispatchKeyEvent", event);
    }

    pub fn press(&mut self, code: &str) {
        self.key("keyDown", code);
        self.frames(12);
        self.key("keyUp", code);
        self.frames(2);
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
        let point = |id| {
            format!(
                "(({{ right, y, height }}) => ({{ x: right - 12, y: y + height / 2 }}))(byId('{id}').getBoundingClientRect())"
            )
        };
        let points = Vec::from_iter(controls.iter().map(|id| self.eval(&point(id))));
        self.call("Input.dispatchTouchEvent", json!({"type": action, "touchPoints": points}));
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
