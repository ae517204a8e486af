//! Level select: one world a page, with each level's best time, coins and deaths.

use crate::engine::{Picture, Viewport, one_line};
use crate::format::saves::WinRecord;
use crate::screens::Screen;
use crate::screens::menus::title::Title;
use crate::screens::play::mode::{PlayMode, Tally};
use crate::screens::play::playing::Playing;
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::{self, Cursor, Menu, MenuInput, Pick, Row};
use crate::screens::shared::stopwatch::{self, Stopwatch};
use crate::show::sound;

const ASSISTED: &str = "* with rewind or an assist";
const THREE_LIVES: &str = "the whole world on three lives";

#[derive(Clone, Copy)]
enum Choice {
    Level(usize),
    ThreeLives,
    NextWorld,
    Back,
}

pub struct Select {
    pub world: usize,
    cursor: Cursor,
    /// The best time of each of its levels.
    times: Vec<Option<u32>>,
}

impl Select {
    /// With the cursor on a level.
    pub fn open(course: usize, context: &Context) -> Screen {
        let world = context.campaign.levels[course].world;
        Screen::Select(Self {
            world,
            cursor: Cursor::at(course - context.campaign.courses_of(world).start),
            times: times(world, context),
        })
    }

    pub fn handle(mut self, input: MenuInput, context: &mut Context) -> Screen {
        let first = context.campaign.courses_of(self.world).start;
        match self.menu(context).handle(&mut self.cursor, input, context) {
            Some(Pick::Accept(Choice::Level(course))) if context.campaign.is_open(course) => {
                return Playing::of_campaign(course, PlayMode::Campaign(course), context);
            }
            Some(Pick::Accept(Choice::ThreeLives)) if self.is_finished(context) => {
                return Playing::of_campaign(first, PlayMode::ThreeLives(first, Tally::default()), context);
            }
            Some(Pick::Accept(Choice::Back) | Pick::Back) => return Title::open(context),
            Some(Pick::Accept(Choice::NextWorld)) => self.turn(1, context),
            Some(Pick::Adjust(_, step)) => self.turn(step, context),
            Some(Pick::Accept(_)) | None => {}
        }
        Screen::Select(self)
    }

    fn turn(&mut self, step: i32, context: &mut Context) {
        self.world = (self.world as i32 + step).rem_euclid(context.campaign.outline.worlds.len() as i32) as usize;
        self.update_times(context);
        if context.hands.is_touch {
            self.cursor = Cursor::default();
        }
        context.sound(sound::MENU_MOVE);
    }

    pub fn update_times(&mut self, context: &Context) {
        self.times = times(self.world, context);
    }

    fn is_finished(&self, context: &Context) -> bool {
        context.campaign.courses_of(self.world).all(|course| context.campaign.is_won(course))
    }

    fn menu(&self, context: &Context) -> Menu<Choice> {
        let (campaign, world) = (&context.campaign, &context.campaign.outline.worlds[self.world].name);
        let three_lives = match campaign.progress.three_lives.get(world) {
            Some(record) if record.assisted => Row { note: ASSISTED.into(), ..Row::new("Three lives", "done*") },
            Some(_) => Row { note: THREE_LIVES.into(), ..Row::new("Three lives", "done") },
            None if self.is_finished(context) => Row { note: THREE_LIVES.into(), ..Row::new("Three lives", "") },
            None => Row { note: "win every level of this world first".into(), ..Row::new("Three lives", "locked") },
        };
        let levels = campaign.courses_of(self.world).zip(&self.times);
        let mut rows =
            Vec::from_iter(levels.map(|(course, &time)| (row(course, time, context), Choice::Level(course))));
        let (has_others, lacking) = (campaign.outline.worlds.len() > 1, campaign.coins_lacking(self.world));
        rows.push((three_lives, Choice::ThreeLives));
        // A page's arrows are large buttons, and it has no room to spare.
        if has_others && context.page.min_button_size.is_none() {
            rows.push(("Next world".into(), Choice::NextWorld));
        }
        rows.push(("Back".into(), Choice::Back));
        for (row, _) in &mut rows {
            if lacking > 0 {
                row.note =
                    format!("find {lacking} more coin{} to open this world", if lacking == 1 { "" } else { "s" });
            } else if row.note.is_empty() && has_others && !context.hands.is_touch {
                row.note = "left and right change the world".into();
            }
        }
        let mut menu = Menu::new(&one_line(world), rows);
        menu.content.title_has_arrows = has_others;
        if campaign.courses_of(self.world).any(|course| campaign.is_won(course)) {
            menu.content.heading = format!("{:>8} {:>6}{:>7}", "best", "coins", "deaths");
            // A lone word goes under "best", except on a page, which may need that room for the level's name.
            if context.page.min_button_size.is_none() {
                for row in menu.content.rows.iter_mut().filter(|row| (1..=8).contains(&row.value.len())) {
                    row.value = format!("{:>8}{:14}", row.value, "");
                }
            }
        }
        menu
    }

    pub fn view(&self, context: &Context, viewport: Viewport, fraction: f32) -> Picture {
        let first = &context.campaign.levels[context.campaign.courses_of(self.world).start];
        let palette = first.level.spec().look.palette;
        let mut picture = menu::backdrop(palette, context, viewport, fraction);
        self.menu(context).draw(&mut picture, context, viewport, self.cursor, &palette);
        picture
    }
}

fn times(world: usize, Context { campaign, .. }: &Context) -> Vec<Option<u32>> {
    let levels = campaign.levels[campaign.courses_of(world)].iter().map(|course| &course.level);
    levels
        .map(|level| campaign.best_runs.get(&level.digest()).map(|best| Stopwatch::of_run(level, &best.tape)))
        .collect()
}

fn row(index: usize, time: Option<u32>, context: &Context) -> Row {
    let (campaign, course) = (&context.campaign, &context.campaign.levels[index]);
    let name = one_line(&course.level.spec().name);
    let Some(record) = campaign.progress.won.get(&course.key) else {
        if campaign.is_open(index) {
            return Row::new(&name, "-");
        }
        return Row { note: "win one of the two levels before it first".into(), ..Row::new(&name, "locked") };
    };
    let (best, mark) = match campaign.best_runs.get(&course.level.digest()).zip(time.map(stopwatch::display)) {
        Some((best, time)) if best.assisted => (time, '*'),
        Some((best, time)) => (time, if best.tape.ticks() < course.ghost.tape.ticks() { '!' } else { ' ' }),
        None => ("won".into(), ' '),
    };
    let deaths = if record.deaths == WinRecord::UNKNOWN { "-".into() } else { record.deaths.to_string() };
    let coins = format!("{}/{}", campaign.coins_in(course), course.level.coins());
    let note = match mark {
        '*' => ASSISTED,
        '!' => "! faster than the search",
        // A small screen has no room for the heading.
        _ if context.hands.is_touch => "best time, coins, deaths",
        _ => "",
    };
    Row { note: note.into(), ..Row::new(&name, &format!("{best:>8}{mark}{coins:>6}{deaths:>7}")) }
}
