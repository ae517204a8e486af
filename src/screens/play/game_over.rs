//! The screen after the last life of a three-lives run is lost.

use super::MENU_DELAY_TICKS;
use super::mode::PlayMode;
use super::session::PlaySession;
use crate::engine::{Input, Picture, Viewport};
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::{Cursor, Menu, MenuEvent};
use crate::screens::transition::Transition;

/// A row of the game-over menu.
#[derive(Clone, Copy)]
enum Choice {
    RetryWorld,
    Leave,
}

/// The status line that says in which level the player lost their last life.
pub struct LastLifeLost<'a> {
    pub level_name: &'a str,
}

/// The screen that ends a failed three-lives run.
pub struct GameOverScreen {
    ticks_open: u32,
    cursor: Cursor,
}

impl GameOverScreen {
    /// Creates the screen for a `session` that has just lost its last life, and remembers that run for `--record`.
    pub fn new(session: &PlaySession, context: &mut Context) -> Self {
        context.remember_run(session.recording());
        Self { ticks_open: 0, cursor: Cursor::default() }
    }

    /// Lets the sparks from the player's death go on falling. The level itself has stopped.
    pub fn tick(&mut self, session: &mut PlaySession) {
        self.ticks_open = self.ticks_open.saturating_add(1);
        session.run.animate_without_stepping();
    }

    /// Passes `input` to the menu, once it has appeared, and returns where the player's choice leads.
    pub fn handle(&mut self, input: Input, session: &PlaySession, context: &mut Context) -> Option<Transition> {
        if self.ticks_open < MENU_DELAY_TICKS {
            return None;
        }
        match menu(session).handle(&mut self.cursor, input, context)? {
            MenuEvent::Chosen(Choice::RetryWorld) => {
                let world = context.campaign.levels[session.mode.level_index()?].world;
                let first_level = context.campaign.levels_in_world(world).start;
                Some(Transition::StartLevel(PlayMode::three_lives_from(first_level)))
            }
            MenuEvent::Chosen(Choice::Leave) | MenuEvent::Back => Some(Transition::LeaveLevel),
            MenuEvent::Adjusted(..) => None,
        }
    }

    /// Draws the stopped level, and after a short delay the menu over it.
    pub fn view(&self, session: &PlaySession, context: &Context, viewport: Viewport) -> Picture {
        let mut picture = session.view_level_only(context, viewport, 1.0);
        if self.ticks_open >= MENU_DELAY_TICKS {
            menu(session).draw(&mut picture, context, viewport, self.cursor, session.run.palette());
        }
        picture
    }
}

/// Builds the game-over menu, which names the level in which the run ended.
fn menu(session: &PlaySession) -> Menu<Choice> {
    let summary = LastLifeLost { level_name: &session.run.state.level().spec().name };
    let rows = [("Try the world again", Choice::RetryWorld), ("Levels", Choice::Leave)];
    Menu::new("Game over", rows).with_text([summary]).without_wrapping_upward()
}
