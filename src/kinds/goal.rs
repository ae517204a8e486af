//! A goal: touching its box wins the level.

use glam::vec2;

use super::icon;
use super::tag::Tag;
use crate::engine::Rect;
use crate::rules::{Aid, Buttons, Entity, Kind, Mail, Part, Pen, Placement, Problem, Scene, TILE};

const PADLOCK: &[&str] = &[".###.", ".#.#.", "#####", "##.##", "#####"];

/// What the player must have done before a goal lets them win.
#[derive(Clone)]
struct GoalLock {
    tag: Option<Tag>,
    coins: usize,
}

impl GoalLock {
    fn is_open(&self, scene: &Scene) -> bool {
        self.tag.as_ref().is_none_or(|tag| tag.is_triggered(scene)) && (self.coins == 0 || scene.coins() >= self.coins)
    }
}

/// Returns the `goal` kind, which fills the area where it is placed.
pub fn kind() -> Kind {
    Kind::new("goal", &["tag", "coins"], build_goal)
        .describe("Touching it wins the level.")
        .help("tag", "It is locked until a key, a switch or a boss sets this tag.")
        .help("coins", "It is locked until the player has this many coins.")
}

fn build_goal(place: &Placement) -> Result<Part, Problem> {
    let tag = Tag::read_optional(place)?;
    let lock = GoalLock { tag, coins: place.count("coins", 0, 0..=10_000)? as usize };
    let update = {
        let lock = lock.clone();
        move |goal: Entity, scene: &mut Scene| update_goal(goal, &lock, scene)
    };
    let draw = {
        let lock = lock.clone();
        move |goal: &Entity, pen: &mut Pen| match lock.is_open(&Scene::new(pen.state, Buttons::NONE)) {
            true => draw_goal(goal, pen),
            false => draw_locked_goal(goal, &lock, pen),
        }
    };
    let part = Part::new(Entity::new(place.area()), update, draw)
        .asleep()
        .aid(Aid::Wins)
        .opened_for(lock.coins)
        .harmless()
        .meets_only_the_guy()
        .glow(|_| 3 * TILE);
    Ok(match lock.tag {
        Some(tag) => part.opened_by(tag.name),
        None => part,
    })
}

/// Tells the player that they have won, if they touch the goal while its `lock` is open. The goal itself never changes.
fn update_goal(goal: Entity, lock: &GoalLock, scene: &mut Scene) -> Entity {
    if scene.guy_touches(goal.body()) && lock.is_open(scene) {
        scene.post_to_guy(Mail::WIN);
    }
    goal
}

/// Draws a dim goal with a padlock. A player who is near and lacks coins is told how many it asks for.
fn draw_locked_goal(goal: &Entity, lock: &GoalLock, pen: &mut Pen) {
    let body = pen.body(goal);
    let color = lock.tag.as_ref().map_or(pen.palette.gold, |tag| tag.color(&pen.palette));
    pen.fill(body, color.faded(0.12));
    pen.outline(body, 1.0, color.faded(0.6));
    icon::draw(PADLOCK, body.centre(), 2.0, color, pen);
    let is_guy_near = pen.state.guy().body().overlaps(goal.body().grown(glam::IVec2::splat(4 * TILE)));
    if is_guy_near && pen.state.coins() < lock.coins {
        pen.say(
            &format!("{} of {} coins", pen.state.coins(), lock.coins),
            Some(vec2(body.centre().x, body.min.y - 6.0)),
        );
    }
}

/// Draws a goal as a bright doorway that sends out rings.
fn draw_goal(goal: &Entity, pen: &mut Pen) {
    let gold = pen.palette.gold;
    // A goal at the level's right edge is only one unit wide, so it is widened enough to be seen.
    let body = pen.body(goal);
    let body = Rect { min: body.min.min(body.max - vec2(3.0, 0.0)), ..body };
    for ring in 0..2 {
        let spread = (pen.clock() * 0.6 + ring as f32 / 2.0).fract();
        pen.outline(body.grown(spread * 9.0), 1.0, gold.faded(0.7 * (1.0 - spread)));
    }
    pen.fill(body, gold.faded(0.35));
    pen.outline(body, 2.0_f32.min(body.size().x / 2.0), gold);
    let pulse = 5.0 + (pen.clock() * 4.0).sin();
    pen.fill(Rect::around(body.centre(), vec2(pulse, pulse).min(body.size())), pen.palette.guy);
}
