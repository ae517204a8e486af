//! The title screen. Behind its menu, a demo shows the computer playing the game's levels.

use glam::vec2;

use crate::engine::{Color, Effect, Input, Medium, Picture, Rect, Text, Viewport, one_line};
use crate::rules::{GameState, step_with};
use crate::screens::shared::context::{Context, EditorOffer};
use crate::screens::shared::menu::{Cursor, Menu, MenuEvent};
use crate::screens::shared::run::Run;
use crate::screens::transition::Transition;

const MAX_NAME_LINES: usize = 3;
/// The height of a line of the game's name, before it is enlarged.
const NAME_LINE_HEIGHT: f32 = 10.0;
/// The fraction of the screen's width that the game's name may take up.
const NAME_WIDTH: f32 = 0.92;
/// The fraction of the screen's height that the game's name may take up.
const NAME_HEIGHT: f32 = 0.36;

/// A row of the title screen's menu.
#[derive(Clone, Copy)]
enum Choice {
    Play,
    Create,
    Settings,
    Quit,
}

/// The first screen of a campaign.
pub struct TitleScreen {
    cursor: Cursor,
    /// The index of the campaign level that the demo is playing.
    demo_level: usize,
    demo: Run,
}

impl TitleScreen {
    /// Creates the title screen, with its demo at the start of the first level.
    pub fn new(context: &Context) -> Self {
        Self { cursor: Cursor::default(), demo_level: 0, demo: start_demo(0, context) }
    }

    /// Passes `input` to the title menu, and returns where the player's choice leads.
    pub fn handle(&mut self, input: Input, context: &mut Context) -> Option<Transition> {
        let menu = menu(context);
        match menu.handle(&mut self.cursor, input, context)? {
            MenuEvent::Chosen(Choice::Play) => {
                return Some(Transition::LevelSelect { level_index: context.campaign.first_unwon_level() });
            }
            MenuEvent::Chosen(Choice::Create) => return Some(Transition::Editor),
            MenuEvent::Chosen(Choice::Settings) => return Some(Transition::Settings),
            MenuEvent::Chosen(Choice::Quit) => context.effects.push(Effect::Quit),
            // Esc only moves to the last row, so that pressing it once too often does not quit.
            MenuEvent::Back => self.cursor.row = menu.content.rows.len() - 1,
            MenuEvent::Adjusted(..) => {}
        }
        None
    }

    /// Plays one tick of the demo. When a level ends, the demo moves on to the next level that the player has already
    /// won, so that it spoils nothing. In a terminal the demo stands still.
    pub fn tick(&mut self, context: &Context) {
        if context.viewport.medium != Medium::Pixels {
            return;
        }
        let campaign = &context.campaign;
        let tape = &campaign.levels[self.demo_level].ghost.tape;
        if let Some(buttons) = tape.input_after(self.demo.state.tick()) {
            self.demo.advance_to(step_with(&self.demo.state, buttons));
        } else if tape.ticks() == 0 {
            // This level has no stored run to play.
            self.demo.idle();
        } else {
            let mut later_levels = self.demo_level + 1..campaign.levels.len();
            self.demo_level = later_levels.find(|&index| campaign.is_won(index)).unwrap_or(0);
            self.demo = start_demo(self.demo_level, context);
        }
    }

    /// Draws the demo, with the game's name and the menu over it.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between
    /// ticks.
    pub fn view(&self, context: &Context, viewport: Viewport, tick_fraction: f32) -> Picture {
        let palette = self.demo.palette();
        // On a phone that is held upright, the demo stays above the menu and is no taller than it is wide.
        let is_upright = context.is_in_browser && viewport.size.y > 0.8 * viewport.size.x;
        let demo_height =
            if is_upright { viewport.size.x.min(0.75 * viewport.size.y).round() } else { viewport.size.y };
        let demo_viewport = Viewport { size: viewport.size.with_y(demo_height), ..viewport };
        let (mut picture, _) = self.demo.view(demo_viewport, tick_fraction);
        if is_upright {
            picture.fill(Rect { min: vec2(0.0, demo_height), max: viewport.size }, palette.ground);
        }
        draw_game_name(
            &mut picture,
            &one_line(&context.campaign.outline.name),
            demo_viewport,
            palette.ground.faded(0.6),
        );
        menu(context).draw(&mut picture, context, viewport, self.cursor, palette);
        picture
    }
}

/// Builds the title menu. In a browser it has no "Quit" row.
fn menu(context: &Context) -> Menu<Choice> {
    let mut rows = vec![("Play", Choice::Play), ("Settings", Choice::Settings)];
    if context.offers_editor(EditorOffer::NewLevel) {
        rows.push(("Create", Choice::Create));
    }
    if !context.is_in_browser {
        rows.push(("Quit", Choice::Quit));
    }
    Menu::new("", rows)
}

/// Starts a run of a campaign level for the title screen's demo. It has no screen shake and no signs, and ignores the
/// touch controls, which are not shown on this screen.
fn start_demo(level_index: usize, context: &Context) -> Run {
    let mut run = Run::new(GameState::new(context.campaign.levels[level_index].level.clone()), context);
    run.view_state.reduce_motion = true;
    run.view_state.hide_speech = true;
    run.view_state.touch_controls.clear();
    run
}

/// Draws the game's `name` near the top of the screen, as large as fits, on up to three lines.
fn draw_game_name(picture: &mut Picture, name: &str, viewport: Viewport, shadow_color: Color) {
    let scale = largest_name_scale(name, viewport);
    let mut lines = wrap_name(name, scale, viewport);
    lines.truncate(MAX_NAME_LINES);
    let line_height = (scale * NAME_LINE_HEIGHT).max(Text::CELL.y);
    for (index, line) in lines.iter().enumerate() {
        let lines_below_middle = index as f32 - (lines.len() - 1) as f32 / 2.0;
        let centre = viewport.size * vec2(0.5, 0.22) + vec2(0.0, lines_below_middle * line_height);
        let text = Text::centred(centre, line, Color::WHITE, scale);
        if viewport.medium == Medium::Pixels {
            picture.write(Text { at: text.at + (scale * 0.6).floor(), color: shadow_color, ..text.clone() });
            picture.write(text);
        } else if scale > 1.0 {
            // A terminal cannot enlarge text, so each pixel of the font is drawn as a block.
            let aligned = Text { at: (text.at / Text::CELL.x).round() * Text::CELL.x, ..text };
            for rect in aligned.glyph_rects() {
                picture.fill(rect, Color::WHITE);
            }
        } else {
            picture.write(Text { bold: true, ..text });
        }
    }
}

/// Returns the largest enlargement at which the game's `name` fits the top of the screen without a word being split. If
/// none fits, it returns 1.
fn largest_name_scale(name: &str, viewport: Viewport) -> f32 {
    let scales: &[f32] = match viewport.medium {
        Medium::Pixels => &[7.0, 6.0, 5.0, 4.0, 3.0, 2.0],
        // At this scale, one pixel of the font is one block of the terminal.
        Medium::Blocks => &[Text::CELL.x],
        Medium::Glyphs => &[],
    };
    for &scale in scales {
        let lines = wrap_name(name, scale, viewport);
        let has_whole_words = lines.join(" ") == name;
        if has_whole_words && lines.len() as f32 * scale * NAME_LINE_HEIGHT <= viewport.size.y * NAME_HEIGHT {
            return scale;
        }
    }
    1.0
}

/// Breaks the game's `name` into lines that fit across the screen when the letters are enlarged by `scale`.
fn wrap_name(name: &str, scale: f32, viewport: Viewport) -> Vec<String> {
    let columns = (NAME_WIDTH * viewport.size.x / Text::CELL.x / scale) as usize;
    textwrap::wrap(name, columns).into_iter().map(String::from).collect()
}
