//! Level select: one world a page, with each level's best time, coins and deaths.

use super::Screen;
use super::context::Context;
use super::menu::{self, Menu, MenuInput, Pick};
use super::play_mode::{PlayMode, Tally};
use super::playing::Playing;
use super::stopwatch::{self, Stopwatch};
use super::title::Title;
use crate::engine::{Picture, Viewport, one_line};
use crate::format::saves::Record;
use crate::show::sound;

/// The columns that a row has for its name.
const NAME: usize = 20;

#[derive(Clone, Copy)]
enum Choice {
    Level(usize),
    ThreeLives,
    NextWorld,
    Back,
}

pub struct Select {
    pub world: usize,
    cursor: usize,
    /// The best time of each of its levels.
    times: Vec<Option<u32>>,
}

impl Select {
    /// With the cursor on a level.
    pub fn open(course: usize, context: &Context) -> Screen {
        let world = context.campaign.courses[course].world;
        Screen::Select(Self {
            world,
            cursor: course - context.campaign.courses_of(world).start,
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
        self.times = times(self.world, context);
        self.cursor = self.cursor.min(self.menu(context).rows.len() - 1);
        context.sound(sound::MENU_MOVE);
    }

    fn is_finished(&self, context: &Context) -> bool {
        context.campaign.courses_of(self.world).all(|course| context.campaign.is_won(course))
    }

    fn menu(&self, context: &Context) -> Menu<Choice> {
        let (campaign, world) = (&context.campaign, &context.campaign.outline.worlds[self.world].name);
        let three_lives = match campaign.progress.three_lives.get(world) {
            Some(record) => format!("{:<24}done{}", "Three lives", if record.assisted { "*" } else { "" }),
            None if self.is_finished(context) => "Three lives".into(),
            None => format!("{:<22}locked", "Three lives"),
        };
        let levels = campaign
            .courses_of(self.world)
            .zip(&self.times)
            .map(|(course, &time)| (row(course, time, context), Choice::Level(course)));
        let (has_others, lacking) = (campaign.outline.worlds.len() > 1, campaign.coins_lacking(self.world));
        let wants_coins = format!("find {lacking} more coin{} to open this world", if lacking == 1 { "" } else { "s" });
        let others = [
            Some((three_lives, Choice::ThreeLives)),
            has_others.then(|| ("Next world".into(), Choice::NextWorld)),
            Some(("Back".into(), Choice::Back)),
        ];
        let title =
            if has_others { format!("< {:.40} >", one_line(world)) } else { format!("{:.44}", one_line(world)) };
        let mut menu = Menu::new(&title, levels.chain(others.into_iter().flatten()));
        menu.heading = format!("{:<NAME$}{:>8} {:>7}{:>8}", "", "best", "coins", "deaths");
        menu.footer = match menu.rows[self.cursor.min(menu.rows.len() - 1)] {
            _ if lacking > 0 => &wants_coins,
            (_, Choice::Level(course)) if !campaign.is_open(course) => "win one of the two levels before it first",
            (ref label, _) if label.chars().skip(NAME).any(|it| it == '*') => "* with rewind or an assist",
            (ref label, _) if label.chars().skip(NAME).any(|it| it == '!') => "! faster than the search",
            (_, Choice::ThreeLives) if self.is_finished(context) => "the whole world on three lives",
            (_, Choice::ThreeLives) => "win every level of this world first",
            _ if has_others => "left and right change the world",
            _ => " ",
        }
        .into();
        menu
    }

    pub fn view(&self, context: &Context, viewport: Viewport, fraction: f32) -> Picture {
        let first = &context.campaign.courses[context.campaign.courses_of(self.world).start];
        let palette = first.level.spec().look.palette;
        let mut picture = menu::backdrop(palette, context, viewport, fraction);
        self.menu(context).draw(&mut picture, viewport, self.cursor, &palette);
        picture
    }
}

fn times(world: usize, Context { campaign, .. }: &Context) -> Vec<Option<u32>> {
    let levels = campaign.courses[campaign.courses_of(world)].iter().map(|course| &course.level);
    levels.map(|level| campaign.bests.get(&level.digest()).map(|best| Stopwatch::of_run(level, &best.tape))).collect()
}

fn row(index: usize, time: Option<u32>, context: &Context) -> String {
    let (campaign, course) = (&context.campaign, &context.campaign.courses[index]);
    let name = format!("{:.1$}", one_line(&course.level.spec().name), NAME);
    let Some(record) = campaign.progress.won.get(&course.key) else {
        return format!("{name:<NAME$}{:>8}{:16}", if campaign.is_open(index) { "-" } else { "locked" }, "");
    };
    let (best, mark) = match campaign.bests.get(&course.level.digest()).zip(time.map(stopwatch::display)) {
        Some((best, time)) if best.assisted => (time, '*'),
        Some((best, time)) => (time, if best.tape.ticks() < course.ghost.tape.ticks() { '!' } else { ' ' }),
        None => ("won".into(), ' '),
    };
    let deaths = if record.deaths == Record::UNKNOWN { "-".into() } else { record.deaths.to_string() };
    format!(
        "{name:<NAME$}{best:>8}{mark}{:>7}{deaths:>8}",
        format!("{}/{}", campaign.coins_in(course), course.level.coins())
    )
}
