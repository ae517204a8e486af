//! The settings screen. Each change takes effect, and is saved, at once.

use crate::engine::{Effect, Input, Picture, Viewport};
use crate::rules::Palette;
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::{self, Cursor, Menu, MenuEvent, Row};
use crate::screens::transition::Transition;
use crate::show::sound;

const VOLUME_PERCENTS: [u32; 11] = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100];
/// `None` follows the display's refresh rate, and `Some(0)` means no cap.
const FRAME_CAPS: [Option<u32>; 7] = [None, Some(30), Some(60), Some(120), Some(144), Some(240), Some(0)];
const SPEED_PERCENTS: [u32; 6] = [50, 60, 70, 80, 90, 100];

/// A row of the settings menu.
#[derive(Clone, Copy)]
enum Choice {
    Volume,
    Music,
    FullScreen,
    FrameCap,
    Ghost,
    Speed,
    Shake,
    Controls,
    Back,
}

/// How to move through the values that a setting can have.
#[derive(Clone, Copy)]
enum Change {
    /// Go to the next value, and from the last back to the first, so that a single button can reach every value.
    Cycle,
    /// Go to the previous (-1) or the next (1) value, and stop at either end.
    Step(i32),
}

impl Change {
    /// Returns the member of `values` that this change leads to from `current`. If `current` is not among them, as can
    /// happen with a value that was typed into the settings file, it is treated as lying between its two neighbours.
    fn apply<T: Copy + PartialOrd>(self, values: &[T], current: T) -> T {
        let step = match self {
            Self::Cycle => 1,
            Self::Step(step) => step,
        };
        let index = match values.iter().position(|&value| value == current) {
            Some(index) => index as i32 + step,
            None => {
                let next_higher = values.iter().take_while(|&&value| value < current).count() as i32;
                if step < 0 { next_higher - 1 } else { next_higher }
            }
        };
        let count = values.len() as i32;
        match self {
            Self::Cycle => values[index.rem_euclid(count) as usize],
            Self::Step(_) => values[index.clamp(0, count - 1) as usize],
        }
    }
}

/// The screen on which the player changes the volume, the display and the assists.
#[derive(Default)]
pub struct SettingsScreen {
    cursor: Cursor,
}

impl SettingsScreen {
    /// Passes `input` to the settings menu. It changes a setting, or returns a transition to another screen.
    pub fn handle(&mut self, input: Input, context: &mut Context) -> Option<Transition> {
        match menu(context).handle(&mut self.cursor, input, context)? {
            MenuEvent::Chosen(Choice::Back) | MenuEvent::Back => return Some(Transition::Back),
            MenuEvent::Chosen(Choice::Controls) => return Some(Transition::Controls),
            MenuEvent::Chosen(choice) => change_setting(choice, Change::Cycle, context),
            MenuEvent::Adjusted(choice, step) => change_setting(choice, Change::Step(step), context),
        }
        None
    }

    /// Draws the settings menu over drifting scenery.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between
    /// ticks.
    pub fn view(&self, context: &Context, viewport: Viewport, tick_fraction: f32) -> Picture {
        let mut picture = menu::backdrop(Palette::default(), context, viewport, tick_fraction);
        menu(context).draw(&mut picture, context, viewport, self.cursor, &Palette::default());
        picture
    }
}

/// Changes the setting in the row `choice`, applies it to the window if necessary, and asks for the settings to be
/// saved. A setting that is on or off is switched, whichever way the `change` goes.
fn change_setting(choice: Choice, change: Change, context: &mut Context) {
    let preferences = &mut context.preferences;
    match choice {
        Choice::Volume => preferences.volume = change.apply(&VOLUME_PERCENTS, preferences.volume),
        Choice::Music => preferences.music = change.apply(&VOLUME_PERCENTS, preferences.music),
        Choice::Speed => preferences.game_speed = change.apply(&SPEED_PERCENTS, preferences.game_speed),
        Choice::Ghost => preferences.ghost = !preferences.ghost,
        Choice::Shake => preferences.shake = !preferences.shake,
        Choice::FullScreen => {
            preferences.full_screen = !preferences.full_screen;
            context.effects.push(Effect::FullScreen(preferences.full_screen));
        }
        Choice::FrameCap => {
            preferences.frame_cap = change.apply(&FRAME_CAPS, preferences.frame_cap);
            context.effects.push(Effect::FrameCap(preferences.frame_cap));
        }
        Choice::Controls | Choice::Back => return,
    }
    context.play_sound(sound::MENU_MOVE);
    context.save_preferences();
}

/// Builds the settings menu, with the current value of each setting.
fn menu(context: &Context) -> Menu<Choice> {
    let preferences = &context.preferences;
    let with_arrows = |label, value: &str| Row { has_arrows: true, ..Row::new(label, value) };
    let percent = |label, value: u32| with_arrows(label, &format!("{value}%"));
    let switch = |label, is_on| Row::new(label, if is_on { "on" } else { "off" });

    let mut rows = vec![
        (percent("Volume", preferences.volume), Choice::Volume),
        (percent("Music", preferences.music), Choice::Music),
        (switch("Full screen", preferences.full_screen), Choice::FullScreen),
    ];
    // A browser decides the frame rate itself.
    if !context.is_in_browser {
        let frame_cap = match preferences.frame_cap {
            None => "display".into(),
            Some(0) => "none".into(),
            Some(cap) => cap.to_string(),
        };
        rows.push((with_arrows("Frame cap", &frame_cap), Choice::FrameCap));
    }
    rows.extend([
        (switch("Ghost of best run", preferences.ghost), Choice::Ghost),
        (percent("Game speed (assist)", preferences.game_speed), Choice::Speed),
        (switch("Shake and flashes", preferences.shake), Choice::Shake),
        ("Controls".into(), Choice::Controls),
        ("Back".into(), Choice::Back),
    ]);
    Menu::new("Settings", rows)
}
