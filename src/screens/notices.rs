//! Messages that appear at the top of any screen for a few seconds.

use glam::vec2;

use super::shared::context::Context;
use crate::engine::{Color, Picture, Viewport};
use crate::rules::TICKS_PER_SECOND;
use crate::show::text_box::{AvoidedArea, TextBox};

/// How long a notice stays on the screen.
const NOTICE_TICKS: u32 = 8 * TICKS_PER_SECOND;
/// The most notices that are shown at once. More would hide the game.
const MAX_SHOWN: usize = 2;

/// Where a notice came from, which decides when it is out of date.
#[derive(Clone, Copy, PartialEq)]
pub enum NoticeSource {
    /// The host program sent it.
    Host,
    /// It is about the current version of the level's files, so it is out of date once they are read again.
    LevelFiles,
}

/// The status line that says that there are more notices than the screen shows.
pub struct MoreNotices;

/// One message that is on the screen.
struct Notice {
    source: NoticeSource,
    text: String,
    /// The game's uptime, in ticks, when the notice arrived.
    added_at: u32,
}

/// The notices that have not expired yet, oldest first.
#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    /// Adds a notice. `uptime` is the number of ticks since the game started.
    pub fn add(&mut self, source: NoticeSource, text: String, uptime: u32) {
        self.0.push(Notice { source, text, added_at: uptime });
    }

    /// Removes every notice.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Removes the notices that came from `source`.
    pub fn remove_from(&mut self, source: NoticeSource) {
        self.0.retain(|notice| notice.source != source);
    }

    /// Removes the notices that have been shown for long enough. `uptime` is the number of ticks since the game
    /// started.
    pub fn remove_expired(&mut self, uptime: u32) {
        self.0.retain(|notice| uptime - notice.added_at < NOTICE_TICKS);
    }

    /// Draws the oldest notices near the top of the screen, clear of other text and of the touch controls.
    pub fn draw(&self, picture: &mut Picture, context: &Context, viewport: Viewport) {
        if self.0.is_empty() {
            return;
        }
        let mut lines: Vec<String> = self.0.iter().take(MAX_SHOWN).map(|notice| notice.text.clone()).collect();
        // The rest are printed when the program quits, which a browser's page never does.
        if self.0.len() > MAX_SHOWN && !context.is_in_browser {
            lines.push(MoreNotices.to_string());
        }
        let text_box = TextBox::new(viewport, 72, lines.iter().map(|line| (line, Color::WHITE)));
        let avoided = AvoidedArea::boxes_and_touch_controls(picture, &context.page_layout.touch_controls);
        text_box.draw_avoiding(picture, vec2(viewport.size.x / 2.0, 32.0), vec2(0.5, 0.0), &avoided);
    }
}
