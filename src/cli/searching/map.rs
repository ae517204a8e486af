//! The picture for `--map`: the level with the winning route, or with where the guy can get, over a caption.

use glam::{IVec2, UVec2, Vec2, ivec2, vec2};

use crate::check::playtest::{FindingKind, Playtest, Slack};
use crate::check::{CoinVerdict, Report, Survey};
use crate::engine::{Color, Image, Picture, Rect, Text};
use crate::format::encode_png;
use crate::rules::{Area, Buttons, GameState, Problem, TICKS_PER_SECOND, Terrain, Tile, pixels, step_with};
use crate::show::overview;
use crate::timeline::Tape;

const SEEN: Color = Color([70, 220, 130, 80]);
const POSSIBLE: Color = Color([255, 190, 40, 56]);
const BEYOND: Color = Color([0, 0, 0, 110]);
const FAULT: Color = Color([255, 60, 200, 255]);
const WHITE: Color = Color([255; 4]);
const BLACK: Color = Color([0, 0, 0, 255]);
const MARKS: [u32; 4] = [0xff9a3c, 0x5ce1ff, 0xd79bff, 0xffe45e];
/// In pixels. A narrower level is padded, so that the caption fits.
const LEAST_WIDTH: u32 = 640;

pub struct Map {
    /// In the level's pixels.
    level: Picture,
    size: UVec2,
    scale: f32,
    caption: Vec<(String, Color)>,
}

impl Map {
    pub fn of(start: &GameState, report: &Report, survey: Option<&Survey>) -> Self {
        Self::with_run(start, report, survey, report.tape().map(|tape| ("beatable in", tape)))
    }

    fn with_run(
        start: &GameState,
        report: &Report,
        survey: Option<&Survey>,
        run: Option<(&str, &Tape<Buttons>)>,
    ) -> Self {
        let (mut level, size, scale) = overview(start);
        let mut caption = vec![(report.reason.clone(), WHITE)];
        if let Some(survey) = survey {
            tint(&mut level, start, survey, scale);
            let key =
                [("green: he was seen here", SEEN), ("amber: not ruled out", POSSIBLE), ("dark: out of reach", WHITE)];
            caption.extend(
                key.map(|(words, Color([red, green, blue, _]))| (words.into(), Color([red, green, blue, 255]))),
            );
        }
        if let Some((words, tape)) = run {
            route(&mut level, start, tape, scale, WHITE, 0);
            let seconds = f64::from(tape.ticks()) / f64::from(TICKS_PER_SECOND);
            caption[0].0 = format!("{words} {seconds:.1} s; a dot is a tick, a square a change of buttons");
        }
        if let Some(cell) = report.cell {
            level.outline(Area::of_cell(cell).rect().grown(6.0 / scale), 3.0 / scale, FAULT);
        }
        Self { level, size, scale, caption }
    }

    pub fn of_playtest(start: &GameState, found: &Playtest) -> Self {
        let easiest = found.route.as_ref().map(|tape| ("beatable; the easiest route takes", tape));
        let run = easiest.or(found.report.tape().map(|tape| ("beatable in", tape)));
        Self::with_run(start, &found.report, None, run).with_findings(start.level().terrain(), found)
    }

    /// With each finding's run, and a numbered frame at its cell, in a colour of its own.
    fn with_findings(mut self, terrain: &Terrain, found: &Playtest) -> Self {
        let colors = || MARKS.map(Color::hex).into_iter().cycle();
        for (number, (finding, color)) in (1..).zip(found.findings.iter().zip(colors())) {
            if let FindingKind::Trap { cells, .. } = &finding.kind {
                cells.iter().for_each(|&cell| self.level.fill(Area::of_cell(cell).rect(), color.faded(0.3)));
            }
            route(&mut self.level, &finding.start, &finding.tape, self.scale, color, number);
        }
        for (number, (finding, color)) in (1..).zip(found.findings.iter().zip(colors())) {
            if found.findings[..number - 1].iter().all(|it| it.cell != finding.cell) {
                let here = (1..).zip(&found.findings).filter(|(_, it)| it.cell == finding.cell);
                self.mark(finding.cell, &Vec::from_iter(here.map(|(number, _)| format!("{number}"))).join(","), color);
            }
            self.caption.push((format!("{number} {}: {}", finding.kind.name(), finding.text), color));
        }
        if let Some(Slack::Tight(_, cell)) = found.slack {
            self.mark(cell, "!", WHITE);
        }
        let slack = found
            .slack_in_words()
            .map(|it| format!("{}slack: {it}", if found.slack == Some(Slack::Easy) { "" } else { "! " }));
        self.caption.extend(slack.map(|line| (terrain.with_room_names(&line), WHITE)));
        self.caption.extend((!found.complete).then(|| ("not complete".into(), WHITE)));
        self
    }

    fn mark(&mut self, cell: IVec2, label: &str, color: Color) {
        let frame = Area::of_cell(cell).rect().grown(3.0 / self.scale);
        let below = if frame.min.y < 20.0 / self.scale {
            frame.max.y + 9.0 / self.scale
        } else {
            frame.min.y - 9.0 / self.scale
        };
        let text = Text::centred(vec2(frame.centre().x, below), label, BLACK, 1.0 / self.scale);
        self.level.outline(frame, 3.0 / self.scale, color);
        self.level.fill(text.area().grown(2.0 / self.scale), color);
        self.level.write(text);
    }

    pub fn png(self) -> Result<Vec<u8>, Problem> {
        let mut picture = Picture::new(self.level.background);
        picture.add_transformed(self.level, self.scale, Vec2::ZERO);
        let size = write_below(&mut picture, self.size, &self.caption);
        encode_png(&Image::from_picture(&picture, size, 1.0)).map_err(|cause| Problem::new(cause.to_string()))
    }
}

fn tint(picture: &mut Picture, start: &GameState, survey: &Survey, scale: f32) {
    let size = start.level().terrain().size();
    for row in 0..size.y {
        let color = |column: i32| match ivec2(column, row) {
            cell if survey.seen.contains(cell) => SEEN,
            cell if start.level().terrain().get(cell) == Tile::Solid => BEYOND,
            cell if survey.allowed.contains(cell) => POSSIBLE,
            _ => BEYOND,
        };
        let mut first = 0;
        for column in (0..size.x).filter(|&column| column + 1 == size.x || color(column) != color(column + 1)) {
            picture
                .fill(Area::of_cell(ivec2(first, row)).union(Area::of_cell(ivec2(column, row))).rect(), color(column));
            first = column + 1;
        }
    }
    for &(coin, _) in survey.coins.iter().filter(|(_, finding)| *finding == CoinVerdict::OutOfReach) {
        picture.outline(start.entity(coin).body().grown(IVec2::ONE).rect(), 1.0 / scale, FAULT);
    }
}

/// Each run is drawn a little above that of the `number` before, as several may go the same way.
fn route(picture: &mut Picture, start: &GameState, tape: &Tape<Buttons>, scale: f32, color: Color, number: usize) {
    let (mut state, raised) = (start.clone(), Vec2::NEG_Y * 4.0 * (number % 5) as f32 / scale);
    for buttons in tape.inputs() {
        let width = if buttons == state.buttons() { 2.0 } else { 6.0 } / scale;
        let dot = Rect::around(pixels(state.guy().body().centre()) + raised, Vec2::splat(width));
        picture.fill(dot.grown(1.0 / scale), BLACK.faded(0.6));
        picture.fill(dot, color);
        state = step_with(&state, buttons);
    }
}

/// Adds a band of text below a picture of `size`, and gives the new size.
fn write_below(picture: &mut Picture, size: UVec2, caption: &[(String, Color)]) -> UVec2 {
    let (width, pitch) = (size.x.max(LEAST_WIDTH), Text::CELL.y + 4.0);
    let columns = width as usize / Text::CELL.x as usize - 2;
    let lines: Vec<(String, Color)> = caption
        .iter()
        .flat_map(|(text, color)| textwrap::wrap(text, columns).into_iter().map(|line| (line.into_owned(), *color)))
        .collect();
    let whole = vec2(width as f32, size.y as f32 + pitch * (lines.len() + 1) as f32);
    picture.fill(Rect { min: vec2(0.0, size.y as f32), max: whole }, BLACK);
    picture.fill(Rect { min: vec2(size.x as f32, 0.0), max: whole }, BLACK);
    for (index, (line, color)) in lines.iter().enumerate() {
        picture.write(Text::new(vec2(Text::CELL.x, size.y as f32 + pitch * (index as f32 + 0.7)), line, *color));
    }
    whole.as_uvec2()
}
