//! The settings screen. Each change takes effect, and is saved, at once.

use crate::engine::{Effect, Picture, Viewport};
use crate::rules::Palette;
use crate::screens::Screen;
use crate::screens::menus::controls::Controls;
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::{self, Cursor, Menu, MenuInput, Pick, Row};
use crate::show::sound;

const VOLUMES: [u32; 11] = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100];
const FRAME_CAPS: [Option<u32>; 7] = [None, Some(30), Some(60), Some(120), Some(144), Some(240), Some(0)];
const SPEEDS: [u32; 6] = [50, 60, 70, 80, 90, 100];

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

pub struct Settings {
    /// The screen to go back to.
    pub from: Box<Screen>,
    cursor: Cursor,
}

impl Settings {
    pub fn open(from: Screen) -> Screen {
        Screen::Settings(Self { from: Box::new(from), cursor: Cursor::default() })
    }

    pub fn handle(mut self, input: MenuInput, context: &mut Context) -> Screen {
        match menu(context).handle(&mut self.cursor, input, context) {
            Some(Pick::Back | Pick::Accept(Choice::Back)) => return *self.from,
            Some(Pick::Accept(Choice::Controls)) => return Controls::open(self, context),
            Some(Pick::Accept(choice)) => change(choice, 1, true, context),
            Some(Pick::Adjust(choice, step)) => change(choice, step, false, context),
            None => {}
        }
        Screen::Settings(self)
    }

    pub fn view(&self, context: &Context, viewport: Viewport, fraction: f32) -> Picture {
        let mut picture = menu::backdrop(Palette::default(), context, viewport, fraction);
        menu(context).draw(&mut picture, context, viewport, self.cursor, &Palette::default());
        picture
    }
}

/// Accepting goes round, so that one button can reach every value; the arrows stop at the ends.
fn change(choice: Choice, step: i32, go_round: bool, context: &mut Context) {
    fn next<T: Copy + PartialOrd>(values: &[T], now: T, step: i32, go_round: bool) -> T {
        let count = values.len() as i32;
        let index = match values.iter().position(|&value| value == now) {
            Some(index) => index as i32 + step,
            // A value that was typed into the file lies between two of these.
            None => values.iter().take_while(|&&value| value < now).count() as i32 + step.min(0),
        };
        values[if go_round { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize]
    }
    let preferences = &mut context.preferences;
    match choice {
        Choice::Volume => preferences.volume = next(&VOLUMES, preferences.volume, step, go_round),
        Choice::Music => preferences.music = next(&VOLUMES, preferences.music, step, go_round),
        Choice::Speed => preferences.game_speed = next(&SPEEDS, preferences.game_speed, step, go_round),
        Choice::Ghost => preferences.ghost ^= true,
        Choice::Shake => preferences.shake ^= true,
        Choice::FullScreen => {
            preferences.full_screen ^= true;
            context.effects.push(Effect::FullScreen(preferences.full_screen));
        }
        Choice::FrameCap => {
            preferences.frame_cap = next(&FRAME_CAPS, preferences.frame_cap, step, go_round);
            context.effects.push(Effect::FrameCap(preferences.frame_cap));
        }
        Choice::Controls | Choice::Back => return,
    }
    context.sound(sound::MENU_MOVE);
    context.save_preferences();
}

fn menu(context: &Context) -> Menu<Choice> {
    let preferences = &context.preferences;
    let switch = |on: bool| if on { "on" } else { "off" }.to_owned();
    let frame_cap = match preferences.frame_cap {
        None => "display".into(),
        Some(0) => "none".into(),
        Some(cap) => cap.to_string(),
    };
    let rows = [
        ("Volume", format!("{}%", preferences.volume), Choice::Volume),
        ("Music", format!("{}%", preferences.music), Choice::Music),
        ("Full screen", switch(preferences.full_screen), Choice::FullScreen),
        ("Frame cap", frame_cap, Choice::FrameCap),
        ("Ghost of best run", switch(preferences.ghost), Choice::Ghost),
        ("Game speed (assist)", format!("{}%", preferences.game_speed), Choice::Speed),
        ("Shake and flashes", switch(preferences.shake), Choice::Shake),
        ("Controls", String::new(), Choice::Controls),
        ("Back", String::new(), Choice::Back),
    ];
    // A browser sets the pace itself.
    let rows = rows.into_iter().filter(|row| !(context.is_a_page && matches!(row.2, Choice::FrameCap)));
    let rows = rows.map(|(name, value, choice)| {
        let has_arrows = matches!(choice, Choice::Volume | Choice::Music | Choice::FrameCap | Choice::Speed);
        (Row { has_arrows, ..Row::new(name, &value) }, choice)
    });
    Menu::new("Settings", rows)
}
