//! The list of levels. It shows one world at a time, with the player's best time, coins and deaths in each level.

use crate::engine::{Input, Picture, Viewport, one_line};
use crate::format::saves::WinRecord;
use crate::screens::Campaign;
use crate::screens::play::mode::PlayMode;
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::{self, Cursor, Menu, MenuEvent, Row};
use crate::screens::shared::stopwatch::{RunTime, Stopwatch};
use crate::screens::transition::Transition;
use crate::show::sound;

// The widths of the table's columns, in characters. One more character between the first two holds the time's mark.
const TIME_WIDTH: usize = 8;
const COINS_WIDTH: usize = 6;
const DEATHS_WIDTH: usize = 7;

/// A row of the list of levels.
#[derive(Clone, Copy)]
enum Choice {
    /// The campaign's level at this index.
    Level(usize),
    ThreeLives,
    NextWorld,
    Back,
}

/// An explanation of the selected row, shown below the list of levels.
#[derive(Clone, Copy)]
pub enum LevelNote {
    /// What the `*` after a time means.
    Assisted,
    /// What the `!` after a time means.
    FasterThanComputer,
    /// What the numbers in the row are.
    ColumnNames,
    /// How to unlock this level.
    LevelLocked,
    /// How many more coins unlock this world.
    WorldLocked { coins_needed: u64 },
    /// What the three-lives mode is.
    ThreeLives,
    /// How to unlock the three-lives mode.
    ThreeLivesLocked,
    /// Which keys show another world.
    HowToChangeWorld,
}

/// The screen on which the player chooses a level.
pub struct LevelSelectScreen {
    /// The index of the world that is shown.
    world: usize,
    cursor: Cursor,
    /// The best time of each level in the world. It is cached, because timing a run can mean replaying it.
    best_times: Vec<Option<RunTime>>,
}

impl LevelSelectScreen {
    /// Creates the list of levels, with the cursor on the campaign's level at `level_index`.
    pub fn new(level_index: usize, context: &Context) -> Self {
        let campaign = &context.campaign;
        let world = campaign.levels[level_index].world;
        let row = level_index - campaign.levels_in_world(world).start;
        Self { world, cursor: Cursor::at_row(row), best_times: best_times(world, campaign) }
    }

    /// Returns the index of the world that is shown.
    pub fn world(&self) -> usize {
        self.world
    }

    /// Passes `input` to the list of levels, and returns where the player's choice leads. Choosing a locked row does
    /// nothing.
    pub fn handle(&mut self, input: Input, context: &mut Context) -> Option<Transition> {
        match self.menu(context).handle(&mut self.cursor, input, context)? {
            MenuEvent::Chosen(Choice::Level(index)) if context.campaign.is_unlocked(index) => {
                return Some(Transition::StartLevel(PlayMode::Campaign(index)));
            }
            MenuEvent::Chosen(Choice::ThreeLives) if self.is_world_won(&context.campaign) => {
                let first_level = context.campaign.levels_in_world(self.world).start;
                return Some(Transition::StartLevel(PlayMode::three_lives_from(first_level)));
            }
            MenuEvent::Chosen(Choice::Back) | MenuEvent::Back => return Some(Transition::Title),
            MenuEvent::Chosen(Choice::NextWorld) => self.change_world(1, context),
            MenuEvent::Adjusted(_, step) => self.change_world(step, context),
            MenuEvent::Chosen(Choice::Level(_) | Choice::ThreeLives) => {}
        }
        None
    }

    /// Shows the next world if `step` is 1, or the previous one if it is -1, wrapping around at the ends.
    fn change_world(&mut self, step: i32, context: &mut Context) {
        let world_count = context.campaign.outline.worlds.len() as i32;
        self.world = (self.world as i32 + step).rem_euclid(world_count) as usize;
        self.update_best_times(context);
        if context.input.is_touch {
            self.cursor = Cursor::default();
        }
        context.play_sound(sound::MENU_MOVE);
    }

    /// Recomputes the cached best times of the levels that are shown.
    pub fn update_best_times(&mut self, context: &Context) {
        self.best_times = best_times(self.world, &context.campaign);
    }

    /// Returns whether the player has won every level of the world that is shown.
    fn is_world_won(&self, campaign: &Campaign) -> bool {
        campaign.levels_in_world(self.world).all(|index| campaign.is_won(index))
    }

    /// Builds the menu for the world that is shown: a row for each level, and then the rows that are not levels.
    fn menu(&self, context: &Context) -> Menu<Choice> {
        let campaign = &context.campaign;
        let has_other_worlds = campaign.outline.worlds.len() > 1;
        let has_buttons = context.page_layout.min_button_size.is_some();

        let mut rows = Vec::new();
        for (index, &best_time) in campaign.levels_in_world(self.world).zip(&self.best_times) {
            rows.push((level_row(index, best_time, context), Choice::Level(index)));
        }
        rows.push((self.three_lives_row(campaign), Choice::ThreeLives));
        // A menu of buttons has no room for this row, and the arrows beside its title are large enough to tap.
        if has_other_worlds && !has_buttons {
            rows.push(("Next world".into(), Choice::NextWorld));
        }
        rows.push(("Back".into(), Choice::Back));

        let mut menu = Menu::new(&one_line(&campaign.outline.worlds[self.world].name), rows);
        menu.content.title_has_arrows = has_other_worlds;
        self.add_world_notes(&mut menu.content.rows, context);
        if campaign.levels_in_world(self.world).any(|index| campaign.is_won(index)) {
            menu.content.heading = table_line("best", ' ', "coins", "deaths");
            // A menu of buttons may need the room that this padding takes for the levels' names.
            if !has_buttons {
                align_words_with_times(&mut menu.content.rows);
            }
        }
        menu
    }

    /// Builds the "Three lives" row, for the challenge of winning the whole world on three lives. It says whether that
    /// is locked, open or done. A `*` marks a win that used an assist, such as rewind.
    fn three_lives_row(&self, campaign: &Campaign) -> Row {
        let world_name = &campaign.outline.worlds[self.world].name;
        let (value, note) = match campaign.progress.three_lives.get(world_name) {
            Some(record) if record.assisted => ("done*", LevelNote::Assisted),
            Some(_) => ("done", LevelNote::ThreeLives),
            None if self.is_world_won(campaign) => ("", LevelNote::ThreeLives),
            None => ("locked", LevelNote::ThreeLivesLocked),
        };
        Row::new("Three lives", value).with_note(note)
    }

    /// Adds the notes that are about the whole world. If the world is locked, every row says how to unlock it.
    /// Otherwise, rows that have no note of their own say how to change world.
    fn add_world_notes(&self, rows: &mut [Row], context: &Context) {
        let coins_needed = context.campaign.coins_needed_for(self.world);
        let can_change_world_by_key = context.campaign.outline.worlds.len() > 1 && !context.input.is_touch;
        for row in rows {
            if coins_needed > 0 {
                row.note = LevelNote::WorldLocked { coins_needed }.to_string();
            } else if row.note.is_empty() && can_change_world_by_key {
                row.note = LevelNote::HowToChangeWorld.to_string();
            }
        }
    }

    /// Draws the list of levels, over scenery in the colours of the world's first level.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between
    /// ticks.
    pub fn view(&self, context: &Context, viewport: Viewport, tick_fraction: f32) -> Picture {
        let first_level = &context.campaign.levels[context.campaign.levels_in_world(self.world).start];
        let palette = first_level.level.spec().look.palette;
        let mut picture = menu::backdrop(palette, context, viewport, tick_fraction);
        self.menu(context).draw(&mut picture, context, viewport, self.cursor, &palette);
        picture
    }
}

/// Returns the time of the player's best run of each level in `world`, or `None` for a level that has no best run.
fn best_times(world: usize, campaign: &Campaign) -> Vec<Option<RunTime>> {
    let mut times = Vec::new();
    for entry in &campaign.levels[campaign.levels_in_world(world)] {
        let best_run = campaign.best_runs.get(&entry.level.digest());
        times.push(best_run.map(|run| Stopwatch::time_of_run(&entry.level, &run.tape)));
    }
    times
}

/// Builds the menu row of the campaign's level at `index`. For a won level it shows the best time, the coins and the
/// deaths. For any other level it shows whether the level is locked.
fn level_row(index: usize, best_time: Option<RunTime>, context: &Context) -> Row {
    let campaign = &context.campaign;
    let entry = &campaign.levels[index];
    let name = one_line(&entry.level.spec().name);
    let Some(record) = campaign.progress.won.get(&entry.key) else {
        if campaign.is_unlocked(index) {
            return Row::new(&name, "-");
        }
        return Row::new(&name, "locked").with_note(LevelNote::LevelLocked);
    };

    let (mark, note) = match campaign.best_runs.get(&entry.level.digest()) {
        Some(run) if run.assisted => ('*', Some(LevelNote::Assisted)),
        Some(run) if run.tape.ticks() < entry.ghost.tape.ticks() => ('!', Some(LevelNote::FasterThanComputer)),
        // A phone's screen may have no room for the heading, so the note names the columns instead.
        _ if context.input.is_touch => (' ', Some(LevelNote::ColumnNames)),
        _ => (' ', None),
    };
    let time = best_time.map_or("won".into(), |time| time.to_string());
    let coins = format!("{}/{}", campaign.coins_found_in(entry), entry.level.coins());
    let deaths = if record.deaths == WinRecord::UNKNOWN { "-".into() } else { record.deaths.to_string() };
    let row = Row::new(&name, &table_line(&time, mark, &coins, &deaths));
    match note {
        Some(note) => row.with_note(note),
        None => row,
    }
}

/// Formats one line of the table of results, with each cell right-aligned in its column. `mark` goes right after the
/// time: `*` for an assisted run, `!` for one that beat the computer, or a space.
fn table_line(time: &str, mark: char, coins: &str, deaths: &str) -> String {
    format!("{time:>TIME_WIDTH$}{mark}{coins:>COINS_WIDTH$}{deaths:>DEATHS_WIDTH$}")
}

/// Pads each value that is a single word, such as "locked", so that it lines up with the column of best times.
fn align_words_with_times(rows: &mut [Row]) {
    for row in rows {
        if !row.value.is_empty() && row.value.len() <= TIME_WIDTH {
            row.value = table_line(&row.value, ' ', "", "");
        }
    }
}
