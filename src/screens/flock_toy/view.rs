//! Draws the flock toy in a window, or with a terminal's blocks or glyphs.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use crate::engine::{Color, Medium, Picture, Rect, Text, Viewport};
use crate::show::flock::{Flock, Obstacle, Rules};

const BACKGROUND: Color = Color::hex(0x0b0e1f);
const OBSTACLE: Color = Color::hex(0x1d2442);
const OBSTACLE_RIM: Color = Color::hex(0x46548a);
const LEADER: Color = Color::hex(0xfff3d6);
const HELP: Color = Color::hex(0x97a1c9);
/// A boid's colour blends through these as its direction turns clockwise from rightward.
const COLOR_WHEEL: [u32; 6] = [0xffd166, 0xff8a5c, 0xf25c9b, 0x9d7bff, 0x4fb4ff, 0x5ff0d0];
/// The side of a terminal's half-block character, in picture units.
const BLOCK_SIZE: f32 = Text::CELL.x;
/// The height of the strips that a disc is made of in a window.
const STRIP_HEIGHT: f32 = 0.5;

/// Draws the obstacles, the flock, the `leader` that it follows, and the help.
///
/// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between ticks.
pub fn draw_toy(flock: &Flock, leader: Vec2, viewport: Viewport, tick_fraction: f32) -> Picture {
    let mut picture = Picture::new(BACKGROUND);
    for &obstacle in &flock.obstacles {
        draw_obstacle(&mut picture, obstacle, viewport.medium);
    }
    let colors = DirectionColors::new(flock.rules.speed);
    match viewport.medium {
        Medium::Pixels => {
            draw_boids_with_tails(&mut picture, flock, tick_fraction, &colors);
            // Discs of increasing opacity make the leader glow.
            for (radius, opacity) in [(11.0, 0.05), (7.0, 0.1), (4.0, 0.25), (2.0, 1.0)] {
                fill_disc(&mut picture, leader, radius, STRIP_HEIGHT, LEADER.faded(opacity));
            }
        }
        Medium::Blocks => draw_as_blocks(&mut picture, flock, leader, &colors),
        Medium::Glyphs => draw_as_glyphs(&mut picture, flock, leader, &colors),
    }
    draw_help(&mut picture, flock.rules, viewport);
    picture
}

/// Draws an `obstacle` as a disc, which is made of `#` characters if the medium is glyphs.
fn draw_obstacle(picture: &mut Picture, Obstacle { centre, radius }: Obstacle, medium: Medium) {
    match medium {
        Medium::Pixels => {
            fill_disc(picture, centre, radius, STRIP_HEIGHT, OBSTACLE_RIM);
            fill_disc(picture, centre, radius - 1.0, STRIP_HEIGHT, OBSTACLE);
        }
        Medium::Blocks => fill_disc(picture, centre, radius, BLOCK_SIZE, OBSTACLE_RIM),
        Medium::Glyphs => {
            for strip in strips_of_disc(centre, radius, Text::CELL.y) {
                let line = "#".repeat((strip.size().x / BLOCK_SIZE).round() as usize);
                picture.write(Text::new(strip.min, &line, OBSTACLE_RIM));
            }
        }
    }
}

/// Draws each boid as a dot with a fading tail. In a larger flock the dots are smaller and the tails shorter, so that
/// crowded places look bright instead of solid.
///
/// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one. Each dot of a tail is the boid,
/// drawn at a slightly earlier moment.
fn draw_boids_with_tails(picture: &mut Picture, flock: &Flock, tick_fraction: f32, colors: &DirectionColors) {
    // Each opacity is that of one dot, from the tip of the tail to the boid itself.
    let (dot_size, opacities): (f32, &[f32]) = match flock.len() {
        0..1000 => (2.0, &[0.08, 0.14, 0.22, 0.32, 0.5, 1.0]),
        1000..10_000 => (1.0, &[0.1, 0.2, 0.32, 0.5, 1.0]),
        10_000..40_000 => (0.5, &[0.45, 1.0]),
        _ => (0.5, &[0.8]),
    };
    let room_for_leader_and_help = 2048;
    picture.shapes.reserve(flock.len() * opacities.len() + room_for_leader_and_help);
    let ticks_between_dots = dot_size / flock.rules.speed;
    for (index, &opacity) in opacities.iter().enumerate() {
        let dots_behind_boid = opacities.len() - 1 - index;
        let moment = tick_fraction - dots_behind_boid as f32 * ticks_between_dots;
        let Color([.., alpha]) = Color::WHITE.faded(opacity);
        // With up to a million boids, it matters that `for_each` runs the store's iterator faster than a `for` loop
        // does.
        flock.boids().for_each(|boid| {
            let Color([red, green, blue, _]) = colors.for_velocity(boid.velocity);
            picture.fill(
                Rect::around(boid.between_ticks(moment), Vec2::splat(dot_size)),
                Color([red, green, blue, alpha]),
            );
        });
    }
}

/// Draws the flock for a terminal that shows blocks. Each boid is one bright block, with a dim one behind it.
fn draw_as_blocks(picture: &mut Picture, flock: &Flock, leader: Vec2, colors: &DirectionColors) {
    let block_at =
        |point: Vec2| Rect::around(((point / BLOCK_SIZE).floor() + 0.5) * BLOCK_SIZE, Vec2::splat(BLOCK_SIZE));
    for (distance_behind, brightness) in [(BLOCK_SIZE, 0.25), (0.0, 1.0)] {
        for boid in flock.boids() {
            let point = boid.position - boid.velocity.normalize_or_zero() * distance_behind;
            picture.fill(block_at(point), BACKGROUND.mix(colors.for_velocity(boid.velocity), brightness));
        }
    }
    picture.fill(block_at(leader).grown(BLOCK_SIZE), LEADER.faded(0.25));
    picture.fill(block_at(leader), LEADER);
}

/// Draws the flock for a terminal that shows glyphs. Each boid is a character that points the way it is flying.
fn draw_as_glyphs(picture: &mut Picture, flock: &Flock, leader: Vec2, colors: &DirectionColors) {
    const ARROWS: [&str; 8] = [">", "\\", "v", "/", "<", "\\", "^", "/"];
    for boid in flock.boids() {
        let arrow = ARROWS[(fraction_of_turn(boid.velocity) * 8.0).round() as usize % 8];
        picture.write(Text::new(boid.position - Text::CELL / 2.0, arrow, colors.for_velocity(boid.velocity)));
    }
    picture.write(Text::new(leader - Text::CELL / 2.0, "@", LEADER));
}

/// A table of the colour for each direction of flight, which saves computing an arc tangent for every boid.
struct DirectionColors {
    /// Indexed by the y and then the x of a velocity, with zero velocity in the middle.
    table: [[Color; Self::SIDE]; Self::SIDE],
    entries_per_unit_of_speed: f32,
}

impl DirectionColors {
    const SIDE: usize = 32;
    const MIDDLE: f32 = Self::SIDE as f32 / 2.0;

    /// Builds the table, so that it covers velocities up to a little more than `cruising_speed` on each axis.
    fn new(cruising_speed: f32) -> Self {
        let color_at = |x: usize, y: usize| {
            let direction = vec2(x as f32, y as f32) + 0.5 - Self::MIDDLE;
            let wheel_position = fraction_of_turn(direction) * COLOR_WHEEL.len() as f32;
            let before = COLOR_WHEEL[wheel_position as usize % COLOR_WHEEL.len()];
            let after = COLOR_WHEEL[(wheel_position as usize + 1) % COLOR_WHEEL.len()];
            Color::hex(before).mix(Color::hex(after), wheel_position.fract())
        };
        let table = std::array::from_fn(|y| std::array::from_fn(|x| color_at(x, y)));
        Self { table, entries_per_unit_of_speed: Self::MIDDLE / (1.3 * cruising_speed) }
    }

    /// Looks up the colour of a boid that has `velocity`. A velocity beyond the table gets the nearest entry.
    fn for_velocity(&self, velocity: Vec2) -> Color {
        // The cast to `u8` turns negative numbers into 0, and is faster than a cast to `usize`.
        let index =
            |speed: f32| usize::from((speed * self.entries_per_unit_of_speed + Self::MIDDLE) as u8).min(Self::SIDE - 1);
        self.table[index(velocity.y)][index(velocity.x)]
    }
}

/// Returns the angle of `direction` as a fraction of a full turn, from 0 to 1, measured clockwise from rightward.
fn fraction_of_turn(direction: Vec2) -> f32 {
    (direction.to_angle() / TAU).rem_euclid(1.0)
}

/// Approximates a disc with horizontal strips that are each `strip_height` high.
fn strips_of_disc(centre: Vec2, radius: f32, strip_height: f32) -> impl Iterator<Item = Rect> {
    let count = (2.0 * radius / strip_height).round();
    (0..count as u32).map(move |index| {
        let y = (index as f32 + 0.5 - count / 2.0) * strip_height;
        let width = 2.0 * (radius * radius - y * y).max(0.0).sqrt();
        Rect::around(centre + vec2(0.0, y), vec2(width, strip_height))
    })
}

/// Fills a disc with `color`, as a stack of rectangles that are each `strip_height` high.
fn fill_disc(picture: &mut Picture, centre: Vec2, radius: f32, strip_height: f32, color: Color) {
    for strip in strips_of_disc(centre, radius, strip_height) {
        picture.fill(strip, color);
    }
}

/// Writes the flock's current weights along the top of the screen, and the toy's keys along the bottom.
fn draw_help(picture: &mut Picture, rules: Rules, viewport: Viewport) {
    let Rules { separation, cohesion, alignment, .. } = rules;
    let weights = format!("1/2 separation {separation:.2}  3/4 cohesion {cohesion:.2}  5/6 alignment {alignment:.2}");
    let keys = match viewport.medium {
        Medium::Pixels => "Mouse or arrows lead   Click: obstacle   C: clear   Esc: quit",
        Medium::Blocks | Medium::Glyphs => "Arrows lead   Space: obstacle   C: clear   Esc: quit",
    };
    let mut draw_line = |line: &str, y: f32| {
        let text = Text::centred(vec2(viewport.size.x / 2.0, y), line, HELP, 1.0);
        picture.fill(Rect::new(0.0, text.at.y, viewport.size.x, Text::CELL.y), BACKGROUND.faded(0.75));
        picture.write(text);
    };
    draw_line(&weights, Text::CELL.y / 2.0);
    draw_line(keys, viewport.size.y - Text::CELL.y / 2.0);
}
