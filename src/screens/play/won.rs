//! How a level, a three-lives run and the whole game end.

use glam::{Vec2, vec2};

use crate::engine::{Medium, Picture, Rect, Viewport};
use crate::format::Replay;
use crate::format::saves::{Progress, WinRecord};
use crate::rules::{Palette, Status};
use crate::screens::Screen;
use crate::screens::campaign::CampaignLevel;
use crate::screens::menus::level_select::Select;
use crate::screens::menus::title::Title;
use crate::screens::play::mode::{PlayMode, Tally};
use crate::screens::play::playing::Playing;
use crate::screens::request::Request;
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::{self, Cursor, Menu, MenuInput, Pick, Row};
use crate::screens::shared::stopwatch::{self, Stopwatch};
use crate::show::flock::Flock;

/// A win or a last death plays out for this long before the menu comes, so that a late jump doesn't choose from it.
const LINGER_TICKS: u32 = 40;

#[derive(Clone, Copy)]
enum Choice {
    Next,
    Again,
    Race,
    Leave,
}

pub struct Won {
    pub playing: Box<Playing>,
    verdict: String,
    /// The search's time. With another guy, the search's run of the stock game may be no win.
    race: Option<u32>,
    age: u32,
    cursor: Cursor,
}

impl Won {
    /// Saves what the win has earned, at once.
    pub fn open(playing: Box<Playing>, context: &mut Context) -> Screen {
        context.keep(playing.recording());
        let wins = |course: &CampaignLevel| course.ghost.play(course.level.clone(), |_| {}).end.status() == Status::Won;
        let raced = playing.mode.course().map(|course| &context.campaign.levels[course]).filter(|course| wins(course));
        let race = raced.map(|course| Stopwatch::of_run(&course.level, &course.ghost.tape));
        let verdict =
            if playing.from_start { earn(&playing, context) } else { "begun at a reload, so not a best".into() };
        Screen::Won(Self { playing, verdict, race, age: 0, cursor: Cursor::default() })
    }

    pub fn tick(&mut self, context: &mut Context) {
        let from = self.playing.run.state.tick();
        self.age = self.age.saturating_add(1);
        self.playing.run.idle();
        self.playing.music_since(from, context);
    }

    pub fn handle(mut self, input: MenuInput, context: &mut Context) -> Screen {
        if self.age < LINGER_TICKS {
            return Screen::Won(self);
        }
        match (self.menu(context).handle(&mut self.cursor, input, context), self.playing.mode.course()) {
            (Some(Pick::Accept(Choice::Next)), Some(course)) => next(course, &self.playing, context),
            (Some(Pick::Accept(Choice::Race)), Some(course)) => {
                Playing::of_campaign(course, PlayMode::Race(course), context)
            }
            (Some(Pick::Accept(Choice::Again)), _) => self.playing.restart(context),
            (Some(Pick::Back), Some(course)) if course + 1 == context.campaign.levels.len() => Ending::open(),
            (Some(Pick::Accept(Choice::Leave) | Pick::Back), _) => self.playing.leave(context),
            _ => Screen::Won(self),
        }
    }

    fn menu(&self, context: &Context) -> Menu<Choice> {
        let (playing, state) = (&self.playing, &self.playing.run.state);
        let rows: Vec<(Row, Choice)> = match playing.mode {
            PlayMode::Alone if context.is_a_page => vec![("Play again".into(), Choice::Again)],
            PlayMode::Alone => vec![("Play again".into(), Choice::Again), ("Quit".into(), Choice::Leave)],
            PlayMode::ThreeLives(..) => vec![("Go on".into(), Choice::Next), ("Leave".into(), Choice::Leave)],
            PlayMode::Campaign(_) | PlayMode::Race(_) => {
                let (next, again) = (("Go on".into(), Choice::Next), ("Play again".into(), Choice::Again));
                let race = self.race.map(|time| {
                    (Row::new(&format!("Race the search: {}", stopwatch::display(time)), ""), Choice::Race)
                });
                [next, again].into_iter().chain(race).chain([("Levels".into(), Choice::Leave)]).collect()
            }
        };
        let time = stopwatch::display(playing.run.time());
        let coins = state.level().coins();
        let coins = if coins == 0 { String::new() } else { format!("coins\u{a0}{}/{coins}   ", state.coins()) };
        let tally = format!("{coins}deaths\u{a0}{}   score\u{a0}{}", state.deaths(), state.score());
        let mut lines = vec![format!("{time}   {}", self.verdict), tally];
        lines.extend(playing.assisted.then(|| "* with rewind or an assist".into()));
        after_play(Menu::new("Level won", rows).with_text(lines))
    }

    pub fn view(&self, context: &Context, viewport: Viewport, fraction: f32) -> Picture {
        let mut picture = self.playing.view_level(context, viewport, fraction);
        if self.age >= LINGER_TICKS {
            let palette = &self.playing.run.state.level().spec().look.palette;
            self.menu(context).draw(&mut picture, context, viewport, self.cursor, palette);
        }
        picture
    }
}

/// Up is also a jump key, and a player who is still pressing it must not be taken round to the last row, which leaves.
fn after_play(mut menu: Menu<Choice>) -> Menu<Choice> {
    menu.content.stops_at_top = true;
    menu
}

/// Notes the win, and says how it compares.
fn earn(playing: &Playing, context: &mut Context) -> String {
    let (state, mut earned) = (&playing.run.state, Progress::default());
    let is_built_in = playing.name.is_built_in && playing.name.legend.is_none();
    let key = playing.mode.course().map(|course| context.campaign.levels[course].key.clone());
    if let Some(key) = key.or(is_built_in.then(|| playing.name.path.to_string_lossy().to_lowercase())) {
        let record = WinRecord { coins: state.coins() as u32, deaths: state.deaths(), assisted: playing.assisted };
        earned.won.insert(key, record);
    }
    if let PlayMode::ThreeLives(course, tally) = playing.mode
        && is_last_of_world(course, context)
    {
        let Tally { coins, deaths, assisted } = playing.tally_so_far(tally);
        let world = &context.campaign.outline.worlds[context.campaign.levels[course].world];
        earned.three_lives.insert(world.name.clone(), WinRecord { coins, deaths, assisted });
    }
    if earned != Progress::default() {
        context.earn(earned);
    }

    let (recording, digest) = (playing.recording(), state.level().digest());
    let mut run = Replay::default();
    (run.tape, run.assisted) = (recording.tape.clone(), recording.assisted);
    context.requests.push(Request::SaveBest(Box::new(recording)));
    let beat_the_search =
        matches!(playing.mode, PlayMode::Race(course) if run.beats(&context.campaign.levels[course].ghost));
    let verdict = match context.campaign.best_runs.get(&digest) {
        Some(best) if !run.beats(best) => {
            return format!("best {}", stopwatch::display(Stopwatch::of_run(state.level(), &best.tape)));
        }
        _ if beat_the_search => "faster than the search!",
        Some(_) => "a new best!",
        None => "first win!",
    };
    context.campaign.best_runs.insert(digest, run);
    verdict.into()
}

fn is_last_of_world(course: usize, context: &Context) -> bool {
    course + 1 == context.campaign.courses_of(context.campaign.levels[course].world).end
}

fn next(course: usize, playing: &Playing, context: &mut Context) -> Screen {
    match playing.mode {
        _ if course + 1 == context.campaign.levels.len() => Ending::open(),
        PlayMode::ThreeLives(..) if is_last_of_world(course, context) => Select::open(course, context),
        _ if !context.campaign.is_open(course + 1) => Select::open(course + 1, context),
        PlayMode::ThreeLives(_, tally) => {
            Playing::of_campaign(course + 1, PlayMode::ThreeLives(course + 1, playing.tally_so_far(tally)), context)
        }
        _ => Playing::of_campaign(course + 1, PlayMode::Campaign(course + 1), context),
    }
}

pub struct GameOver {
    pub playing: Box<Playing>,
    age: u32,
    cursor: Cursor,
}

impl GameOver {
    pub fn open(playing: Box<Playing>, context: &mut Context) -> Screen {
        context.keep(playing.recording());
        Screen::GameOver(Self { playing, age: 0, cursor: Cursor::default() })
    }

    /// The world has stopped, and only his debris falls.
    pub fn tick(&mut self) {
        self.age = self.age.saturating_add(1);
        self.playing.run.stage.update(&self.playing.run.state, &[]);
    }

    pub fn handle(mut self, input: MenuInput, context: &mut Context) -> Screen {
        if self.age < LINGER_TICKS {
            return Screen::GameOver(self);
        }
        match (self.menu().handle(&mut self.cursor, input, context), self.playing.mode.course()) {
            (Some(Pick::Accept(Choice::Again)), Some(course)) => {
                let first = context.campaign.courses_of(context.campaign.levels[course].world).start;
                Playing::of_campaign(first, PlayMode::ThreeLives(first, Tally::default()), context)
            }
            (Some(Pick::Accept(_) | Pick::Back), _) => self.playing.leave(context),
            _ => Screen::GameOver(self),
        }
    }

    fn menu(&self) -> Menu<Choice> {
        let lines = vec![format!("Your last life went in {}.", self.playing.run.state.level().spec().name)];
        let rows = [("Try the world again", Choice::Again), ("Levels", Choice::Leave)];
        after_play(Menu::new("Game over", rows).with_text(lines))
    }

    pub fn view(&self, context: &Context, viewport: Viewport) -> Picture {
        let mut picture = self.playing.view_level(context, viewport, 1.0);
        if self.age >= LINGER_TICKS {
            self.menu().draw(
                &mut picture,
                context,
                viewport,
                self.cursor,
                &self.playing.run.state.level().spec().look.palette,
            );
        }
        picture
    }
}

pub struct Ending {
    fireflies: Box<Flock>,
    cursor: Cursor,
    age: u32,
}

impl Ending {
    fn open() -> Screen {
        Screen::Ending(Self {
            fireflies: Box::new(Flock::around(Vec2::ZERO, 260.0, 500, 1)),
            cursor: Cursor::default(),
            age: 0,
        })
    }

    pub fn tick(&mut self) {
        self.age = self.age.wrapping_add(1);
        let turn = self.age as f32 / 90.0;
        self.fireflies.step(Some(vec2(90.0 * turn.sin(), 30.0 * (2.0 * turn).sin())));
    }

    pub fn handle(mut self, input: MenuInput, context: &mut Context) -> Screen {
        match Self::menu(context).handle(&mut self.cursor, input, context) {
            Some(Pick::Accept(()) | Pick::Back) => Title::open(context),
            _ => Screen::Ending(self),
        }
    }

    fn menu(context: &Context) -> Menu<()> {
        let campaign = &context.campaign;
        let all: usize = campaign.levels.iter().map(|course| course.level.coins()).sum();
        let coins = (all > 0).then(|| format!("You found {} of {all} coins.", campaign.coins_found()));
        let paragraphs = [campaign.outline.ending.trim().to_owned()].into_iter().chain(coins);
        let text = Vec::from_iter(paragraphs).join("\n\n");
        Menu::new("The end", [("Thank you for playing", ())]).with_text(text.trim().lines().map(String::from).collect())
    }

    pub fn view(&self, context: &Context, viewport: Viewport, fraction: f32) -> Picture {
        let palette =
            context.campaign.levels.last().map_or(Palette::default(), |course| course.level.spec().look.palette);
        let mut picture = menu::backdrop(palette, context, viewport, fraction);
        let size = Vec2::splat(if viewport.medium == Medium::Pixels { 2.0 } else { 5.0 });
        for boid in self.fireflies.boids() {
            let glow = 0.6 + 0.4 * (self.age as f32 / 20.0 + boid.number as f32).sin();
            picture
                .fill(Rect::around(viewport.size / 2.0 + boid.between_ticks(fraction), size), palette.gold.faded(glow));
        }
        Self::menu(context).draw(&mut picture, context, viewport, self.cursor, &palette);
        picture
    }
}
