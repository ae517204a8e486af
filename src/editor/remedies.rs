//! The changes that the editor offers to make for a finding. The playtest that follows shows whether one has worked.

use glam::IVec2;

use super::project::{Project, Scope};
use crate::check::Retuning;
use crate::check::playtest::{AfterDeath, Finding, FindingKind, Fix, HelpKind, TrapEntry, TrapEvidence};
use crate::format::editing::Stamp;
use crate::rules::{Buttons, Level, Problem, Tile, Value};

/// One change, which a click makes.
#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    /// The playtester has won the level with this tuning.
    Retune(Retuning),
    /// The playtester has won the level with these cells made solid, if they are marked `true`, or else empty.
    Tiles(Vec<(IVec2, bool)>),
    /// Put a ladder in these cells, so that the player can climb out of a trap.
    Ladder(Vec<IVec2>),
    /// Put spikes in this cell of a trap, so that the player can die and start again.
    Spikes(IVec2),
    /// Make this row of a map deadly, as its own game's code does for a player who has fallen so far.
    DeadlyRow(i32),
    /// Stop the player from dropping through one-way ground, as a map's own game may.
    NoDropThrough,
    /// Give the thing in this cell the tag that was probably meant.
    Retag(IVec2, String),
    /// Say that the finding is meant, by adding this name to the list under this key.
    Accept { key: &'static str, name: String },
}

/// Lists the remedies for `finding` in the open level, the likeliest first. A map gets only those that go in its legend.
pub fn remedies_for(finding: &Finding, project: &Project) -> Vec<Remedy> {
    let level = finding.start.level();
    let accept = |name: &str| Remedy::Accept { key: "optional", name: name.into() };
    let mut remedies = Vec::new();
    match &finding.kind {
        FindingKind::Fix(Fix::Tuning(changes)) => remedies.push(Remedy::Retune(changes.clone())),
        FindingKind::Fix(fix) => remedies.push(Remedy::Tiles(changed_tiles(fix))),
        FindingKind::Trap { entry, change: None, .. } if project.is_map() => {
            let presses_down = finding.tape.runs().any(|(buttons, _)| buttons.has(Buttons::DOWN));
            if presses_down && project.setting(&["tuning", "drop_through"]).is_none() {
                remedies.push(Remedy::NoDropThrough);
            }
            if matches!(entry, Some(TrapEntry::Drop(_))) && level.terrain().rooms().is_empty() {
                remedies.extend(project.cell_in_map(finding.cell).map(|cell| Remedy::DeadlyRow(cell.y)));
            }
        }
        FindingKind::Trap { entry, evidence, change: None, .. } => {
            if let Some(TrapEntry::Drop(ledge)) = *entry {
                remedies.extend(ladder_down_from(ledge, finding.cell, level).map(Remedy::Ladder));
            }
            if matches!(**evidence, TrapEvidence::Proof { after_death: AfterDeath::CannotDie, .. }) {
                remedies.push(Remedy::Spikes(finding.cell));
            }
        }
        FindingKind::Trap { .. } | FindingKind::Skip { is_needed: true, .. } => {}
        FindingKind::Skip { help: HelpKind::Absent, .. } => {}
        FindingKind::Skip { without, .. } => remedies.push(accept(without)),
        FindingKind::Dying => remedies.push(Remedy::Accept { key: "needs", name: "death".into() }),
        FindingKind::Unused { suggestion: Some(tag), .. } => remedies.push(Remedy::Retag(finding.cell, tag.clone())),
        other => remedies.push(accept(other.name())),
    }
    remedies.retain(|remedy| !(project.is_map() && matches!(remedy, Remedy::Tiles(_) | Remedy::Retag(..))));
    remedies
}

fn changed_tiles(fix: &Fix) -> Vec<(IVec2, bool)> {
    match fix {
        Fix::Solid(cell) => vec![(*cell, true)],
        Fix::Empty(cell) => vec![(*cell, false)],
        Fix::Tiles(fixes) => fixes.iter().flat_map(changed_tiles).collect(),
        Fix::Tuning(_) => Vec::new(),
    }
}

/// Returns the cells of a ladder that leads from beside the `ledge` that the player drops from down to the floor of the
/// `trap`, if there is a clear shaft for one.
fn ladder_down_from(ledge: IVec2, trap: IVec2, level: &Level) -> Option<Vec<IVec2>> {
    let terrain = level.terrain();
    let toward_trap = if trap.x < ledge.x { -1 } else { 1 };
    // The player may have left the ledge by a jump, some way before its end.
    let mut columns = (0..=(trap.x - ledge.x).abs() + 1).map(|distance| ledge.x + distance * toward_trap);
    let top =
        columns.find_map(|x| Some(IVec2::new(x, ledge.y + 1)).filter(|&cell| terrain.get(cell) == Tile::Empty))?;
    let cells = (top.y..=trap.y).map(|y| top.with_y(y));
    let ladder: Vec<IVec2> = cells.take_while(|&cell| terrain.get(cell) == Tile::Empty).collect();
    (ladder.last()?.y == trap.y).then_some(ladder)
}

impl Remedy {
    /// Makes the change. It is meant to be called within [`Project::edit`].
    pub(super) fn apply(&self, project: &mut Project) -> Result<(), Problem> {
        match self {
            Self::Retune(changes) => changes
                .iter()
                .try_for_each(|(name, value)| project.set_setting(Scope::Level, &["tuning", name], Some(value))),
            Self::Tiles(tiles) => project.edit_grid(|text| {
                tiles.iter().try_for_each(|&(cell, is_solid)| {
                    text.paint([cell], &if is_solid { Stamp::SOLID } else { Stamp::AIR })
                })
            }),
            Self::Ladder(cells) => project.edit_grid(|text| {
                // A coin or a key in the shaft is worth more than one rung.
                let free: Vec<IVec2> = cells.iter().copied().filter(|&cell| *text.get(cell) == Stamp::AIR).collect();
                text.paint(free, &Stamp::new("ladder"))
            }),
            Self::Spikes(cell) => project.paint(&[*cell], &Stamp::new("spikes")),
            Self::DeadlyRow(row) => {
                project.set_setting(Scope::Level, &["deadly_row"], Some(&Value::Number((*row).into())))
            }
            Self::NoDropThrough => {
                project.set_setting(Scope::Game, &["tuning", "drop_through"], Some(&Value::Flag(false)))
            }
            Self::Retag(cell, tag) => {
                let Some(origin) = project.level().and_then(|level| super::tools::thing_at(level, *cell)) else {
                    return Ok(());
                };
                let stamp = project.text().map_or(Stamp::AIR, |text| text.get(origin).clone());
                project.change_things(&[origin], &stamp.with("tag", Some(Value::Text(tag.clone()))))
            }
            Self::Accept { key, name } => project.set_listed(key, name, true),
        }
    }
}
