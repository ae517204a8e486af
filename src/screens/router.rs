//! The state machine. Each screen takes its own sort of input, and gives back the screen that comes next.

use std::sync::Arc;

use crate::engine::{Color, Input, Picture, Text, Viewport};
use crate::format::saves::Action;
use crate::rules::{Level, Palette, Status};
use crate::screens::designer::roles::Roles;
use crate::screens::designer::tour::Tour;
use crate::screens::menus::controls::Controls;
use crate::screens::menus::level_select::Select;
use crate::screens::menus::settings::Settings;
use crate::screens::menus::title::Title;
use crate::screens::play::paused::Paused;
use crate::screens::play::playing::Playing;
use crate::screens::play::won::{Ending, GameOver, Won};
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::{self, MenuInput};
use crate::screens::shared::play_input::Tool;

/// Loading that takes less than this shows no splash.
const SPLASH_TICKS: u32 = 10;

pub enum Screen {
    Loading,
    Title(Box<Title>),
    Select(Select),
    Settings(Settings),
    Controls(Controls),
    Playing(Box<Playing>),
    Paused(Paused),
    Roles(Box<Roles>),
    Tour(Box<Tour>),
    Won(Won),
    GameOver(GameOver),
    Ending(Ending),
}

impl Screen {
    pub fn handle(self, input: Input, context: &mut Context) -> Self {
        let tool = Tool::of(input).filter(|_| !matches!(input, Input::Press(key) if context.is_bound(key)));
        let is_restart = |key| context.action(key) == Some(Action::Restart);
        let (restarts, menu_input) = (matches!(input, Input::Press(key) if is_restart(key)), MenuInput::of(input));
        match (self, menu_input) {
            (Self::Playing(playing), _) | (Self::Paused(Paused { playing, .. }), None) if restarts => {
                playing.restart(context)
            }
            (Self::Won(won), None) if restarts && won.playing.lives().is_none() => won.playing.restart(context),
            (Self::Playing(playing) | Self::Paused(Paused { playing, .. }) | Self::Won(Won { playing, .. }), _)
                if tool == Some(Tool::Roles) && playing.has_roles() =>
            {
                Roles::open(playing.name.clone(), Some(playing), context)
            }
            (Self::Playing(playing) | Self::Paused(Paused { playing, .. }) | Self::Won(Won { playing, .. }), _)
                if tool == Some(Tool::Tour) && !playing.live.findings().is_empty() =>
            {
                Tour::open(playing, 0, context)
            }
            (Self::Tour(tour), _) => tour.handle(input, context),
            (Self::Roles(roles), _) => roles.handle(input, context),
            (Self::Playing(playing), _) => playing.handle(input, context),
            (Self::Paused(paused), _) => paused.handle(input, context),
            (Self::Controls(controls), _) => controls.handle(input, context),
            (Self::Title(title), Some(input)) => title.handle(input, context),
            (Self::Select(select), Some(input)) => select.handle(input, context),
            (Self::Settings(settings), Some(input)) => settings.handle(input, context),
            (Self::Won(won), Some(input)) => won.handle(input, context),
            (Self::GameOver(over), Some(input)) => over.handle(input, context),
            (Self::Ending(ending), Some(input)) => ending.handle(input, context),
            (screen, _) => screen,
        }
    }

    pub fn tick(mut self, context: &mut Context) -> Self {
        if let Some(world) = self.world_of_menu(context) {
            context.music(Some(world), [context.uptime.saturating_sub(1), context.uptime]);
        }
        match &mut self {
            Self::Title(title) => title.tick(context),
            Self::Roles(roles) => roles.tick(context),
            Self::Tour(tour) => tour.tick(context),
            Self::Won(won) => won.tick(context),
            Self::GameOver(over) => over.tick(),
            Self::Ending(ending) => ending.tick(),
            _ => {}
        }
        if let Self::Playing(playing) = self { playing.tick(context) } else { self }
    }

    /// The one whose tune is heard, on a screen that has no run to keep time by.
    fn world_of_menu(&mut self, Context { campaign, .. }: &Context) -> Option<usize> {
        let course = match self {
            Self::Select(select) => return Some(select.world),
            Self::Title(_) => campaign.first_unwon(),
            Self::Ending(_) => 0,
            Self::Settings(_) => {
                self.playing_mut().map_or(Some(campaign.first_unwon()), |playing| playing.mode.course())?
            }
            _ => return None,
        };
        campaign.levels.get(course).map(|course| course.world)
    }

    pub fn view(&self, context: &Context, viewport: Viewport, fraction: f32) -> Picture {
        match self {
            Self::Loading => splash(context, viewport, fraction),
            Self::Title(title) => title.view(context, viewport, fraction),
            Self::Select(select) => select.view(context, viewport, fraction),
            Self::Settings(settings) => settings.view(context, viewport, fraction),
            Self::Controls(controls) => controls.view(context, viewport, fraction),
            Self::Playing(playing) => playing.view(context, viewport, fraction, ""),
            Self::Paused(paused) => paused.view(context, viewport),
            Self::Roles(roles) => roles.view(context, viewport),
            Self::Tour(tour) => tour.view(viewport, fraction),
            Self::Won(won) => won.view(context, viewport, fraction),
            Self::GameOver(over) => over.view(context, viewport),
            Self::Ending(ending) => ending.view(context, viewport, fraction),
        }
    }

    /// Swaps in a level that was just saved. A won level that has changed begins again; any other screen stays as it is.
    pub fn reload(mut self, level: Arc<Level>, context: &mut Context) -> Self {
        if let Self::Roles(roles) = &mut self {
            roles.reload(level, context);
        } else if let Some(playing) = self.playing_mut() {
            playing.reload(level, context);
        }
        match self {
            Self::Won(won) if won.playing.run.state.status() != Status::Won => won.playing.resume(context),
            screen => screen.end_tour(),
        }
    }

    /// After any save, the findings may be out of date.
    pub fn end_tour(self) -> Self {
        if let Self::Tour(tour) = self { Paused::for_editing(tour.playing) } else { self }
    }

    /// The level in play, on this screen or behind it.
    pub fn playing_mut(&mut self) -> Option<&mut Playing> {
        match self {
            Self::Playing(playing)
            | Self::Paused(Paused { playing, .. })
            | Self::Won(Won { playing, .. })
            | Self::GameOver(GameOver { playing, .. }) => Some(playing),
            Self::Settings(settings) | Self::Controls(Controls { settings, .. }) => settings.from.playing_mut(),
            Self::Roles(roles) => roles.playing.as_deref_mut(),
            Self::Tour(tour) => Some(&mut tour.playing),
            Self::Loading | Self::Title(_) | Self::Select(_) | Self::Ending(_) => None,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Loading => "loading",
            Self::Title(_) => "title",
            Self::Select(_) => "select",
            Self::Settings(_) => "settings",
            Self::Controls(_) => "controls",
            Self::Playing(_) => "playing",
            Self::Paused(_) => "paused",
            Self::Roles(_) => "roles",
            Self::Tour(_) => "tour",
            Self::Won(_) => "won",
            Self::GameOver(_) => "game over",
            Self::Ending(_) => "ending",
        }
    }
}

fn splash(context: &Context, viewport: Viewport, fraction: f32) -> Picture {
    let mut picture = menu::backdrop(Palette::default(), context, viewport, fraction);
    if context.uptime >= SPLASH_TICKS {
        picture.write(Text::centred(viewport.size / 2.0, "Loading", Color::WHITE, 2.0));
    }
    picture
}
