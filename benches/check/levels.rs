//! Text levels made from a seed. Each is laid out along a route, with much that leads nowhere.

use crate::canvas::LevelCanvas;

/// Makes one screen of ledges over spikes. The route goes to the right, climbs, and comes back to the left.
pub fn room(seed: u64) -> String {
    let mut canvas = LevelCanvas::new(seed, 40, 23, b'.');
    canvas.fill(0, 22, 40, 1, b'#');
    canvas.fill(3, 21, 37, 1, b'^');
    canvas.put(1, 21, b'@');
    for (highest, lowest) in [(19, 20), (6, 9)] {
        let mut column = 3;
        while column < 34 {
            let row = canvas.between(highest, lowest);
            let width = canvas.between(1, 3);
            canvas.fill(column, row, width, 1, b'#');
            column += width + canvas.between(2, 4);
        }
    }
    for row in (9..=18).step_by(3) {
        canvas.fill(37, row, 3, 1, b'=');
    }
    canvas.fill(0, 12, 36, 1, b'#');
    canvas.fill(0, 11, 36, 1, b'^');
    canvas.fill(0, 7, 2, 1, b'#');
    canvas.put(0, 6, b'G');
    canvas.into_text()
}

/// Makes a tower of floors three rows apart. Each floor has one hole, on alternate sides.
pub fn climb(seed: u64, height: usize) -> String {
    let mut canvas = LevelCanvas::new(seed, 40, height, b'.');
    canvas.fill(0, height - 1, 40, 1, b'#');
    for (floor, row) in (2..height - 3).rev().step_by(3).enumerate() {
        canvas.fill(0, row, 40, 1, b'#');
        let hole = canvas.between(1, 8);
        let width = canvas.between(2, 3);
        let spikes = canvas.between(13, 25);
        canvas.fill(if floor % 2 == 0 { 37 - hole } else { hole }, row, width, 1, b'.');
        canvas.fill(spikes, row + 2, 1, 1, b'^');
    }
    canvas.put(1, height - 2, b'@');
    canvas.put(20, 0, b'G');
    canvas.into_text()
}

/// Makes a maze by a depth-first search, with one way between any two chambers, and ladders or one-way floors in its
/// shafts.
pub fn maze(seed: u64, across: usize, down: usize) -> String {
    let mut canvas = LevelCanvas::new(seed, 4 * across + 1, 3 * down + 1, b'#');
    let mut visited = vec![vec![false; across]; down];
    let mut path = vec![(0_usize, down - 1)];
    let mut shafts = Vec::new();
    while let Some(&(x, y)) = path.last() {
        visited[y][x] = true;
        canvas.fill(4 * x + 1, 3 * y + 1, 3, 2, b'.');
        let beside = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
        let open: Vec<_> = beside.into_iter().filter(|&(x, y)| x < across && y < down && !visited[y][x]).collect();
        if open.is_empty() {
            path.pop();
            continue;
        }
        let (next_x, next_y) = open[canvas.between(0, open.len() - 1)];
        if next_y == y {
            canvas.fill(4 * x.max(next_x), 3 * y + 1, 1, 2, b'.');
        } else {
            shafts.push((4 * x + 2, 3 * y.max(next_y)));
        }
        path.push((next_x, next_y));
    }
    for (column, row) in shafts {
        if canvas.between(0, 1) == 0 { canvas.fill(column, row, 1, 3, b'H') } else { canvas.put(column, row, b'=') }
    }
    canvas.put(1, 3 * down - 1, b'@');
    canvas.put(4 * across - 1, 2, b'G');
    canvas.into_text()
}

/// Makes a long run over pits and steps, past about 30 walkers.
pub fn run(seed: u64) -> String {
    let mut canvas = LevelCanvas::new(seed, 300, 14, b'.');
    canvas.fill(0, 12, 6, 2, b'#');
    canvas.put(1, 11, b'@');
    let mut column = 6;
    while column < 290 {
        let row = canvas.between(10, 13);
        let width = canvas.between(4, 10);
        canvas.fill(column, row, width, 14, b'#');
        canvas.put(column + width / 2, row - 1, b'e');
        column += width + canvas.between(0, 5);
    }
    canvas.fill(290, 12, 10, 2, b'#');
    canvas.put(299, 11, b'G');
    canvas.into_text()
}

const MACHINES_LEGEND: &str = r#"[legend]
F = { kind = "platform", to = [19, 0], period = 6.5, wait = 0.4 }
A = { kind = "platform", to = [12, 0], period = 5, size = [2, 0.5] }
B = { kind = "platform", to = [-12, 0], period = 4.3, size = [2, 0.5] }
L = { kind = "platform", to = [0, -9], period = 5.5, phase = 0.2, oneway = true }
R = { kind = "platform", path = [[0, -8], [14, -8], [14, 0]], period = 9 }
S = { kind = "spring", height = 8 }
c = "crumble"
T = "sentry"
k = "key"
D = { kind = "door", size = [1, 60] }
f = { kind = "flock", to = [-9, 0], tag = "lamp" }
E = { kind = "door", size = [1, 60], tag = "lamp" }
"#;

/// Builds a level from left to right, out of obstacles that need timing or an errand.
struct ObstacleCourse {
    canvas: LevelCanvas,
    has_dash: bool,
    has_wall_jump: bool,
    /// The first column after the ground so far.
    x: usize,
    /// The top row of that ground.
    y: usize,
    /// The glyphs of each key and door that hasn't been used yet.
    unused_locks: Vec<(u8, u8)>,
}

impl ObstacleCourse {
    const HEIGHT: usize = 60;
    const LANDING_WIDTH: usize = 5;

    /// Adds ground after an obstacle that is `width` tiles wide. The new ground is `rise` tiles higher than the last.
    fn add_landing(&mut self, width: usize, rise: usize) {
        self.y -= rise;
        self.canvas.fill(self.x + width, self.y, Self::LANDING_WIDTH, Self::HEIGHT, b'#');
        self.x += width + Self::LANDING_WIDTH;
    }

    /// Adds one random obstacle, and the ground after it.
    fn add_obstacle(&mut self) {
        let Self { x, y, .. } = *self;
        let canvas = &mut self.canvas;
        let has_headroom = y > 20;
        match canvas.between(0, 8) {
            // A ferry.
            0 => {
                canvas.put(x, y, b'F');
                self.add_landing(22, 0);
            }
            // Two platforms that seldom meet.
            1 => {
                canvas.put(x, y, b'A');
                canvas.put(x + 28, y, b'B');
                self.add_landing(30, 0);
            }
            // A lift.
            2 if has_headroom => {
                canvas.put(x, y, b'L');
                self.add_landing(3, 10);
            }
            // A spring.
            3 if has_headroom => {
                canvas.put(x - 1, y - 1, b'S');
                self.add_landing(4, 7);
            }
            // Crumbling blocks under a sentry.
            4 => {
                canvas.put(x + 4, y, b'c');
                canvas.put(x + 9, y - 1, b'c');
                canvas.put(x + 14, y, b'c');
                canvas.put(x + 9, y - 5, b'T');
                self.add_landing(19, 0);
            }
            // A platform that goes over a column of spikes.
            5 if has_headroom => {
                canvas.fill(x + 8, y - 6, 1, Self::HEIGHT, b'^');
                canvas.put(x, y, b'R');
                self.add_landing(17, 0);
            }
            // A gap that needs the dash.
            6 if self.has_dash => self.add_landing(12, 0),
            // A chimney that needs the wall jump.
            6 if self.has_wall_jump && has_headroom => {
                canvas.fill(x - 4, y - 12, 1, 9, b'#');
                self.add_landing(0, 11);
            }
            // A door whose key, or whose fireflies, are up a ladder and past a walker.
            7 if let Some((key, door)) = self.unused_locks.pop() => {
                canvas.fill(x, y, 20, Self::HEIGHT, b'#');
                canvas.fill(x + 16, y - 9, 1, 9, b'H');
                canvas.fill(x + 2, y - 9, 14, 1, b'#');
                if key == b'k' {
                    canvas.put(x + 2, y - 10, key);
                } else {
                    canvas.put(x + 11, y - 11, key);
                }
                canvas.put(x + 19, 0, door);
                canvas.put(x + 6, y - 10, b'e');
                self.add_landing(20, 0);
            }
            // A low tunnel with walkers and spikes.
            _ => {
                canvas.fill(x, y, 16, Self::HEIGHT, b'#');
                canvas.fill(x, y - 4, 16, 1, b'#');
                canvas.fill(x + 8, 0, 1, y - 4, b'#');
                canvas.put(x + 5, y - 1, b'e');
                canvas.put(x + 8, y - 1, b'^');
                canvas.put(x + 11, y - 1, b'e');
                self.add_landing(16, 0);
            }
        }
    }
}

/// Makes a level of nine obstacles in a row, such as ferries, lifts, springs, crumbling blocks, sentries and doors.
pub fn machines(seed: u64) -> String {
    let mut course = ObstacleCourse {
        canvas: LevelCanvas::new(seed, 330, ObstacleCourse::HEIGHT, b'.'),
        has_dash: seed % 3 == 1,
        has_wall_jump: seed % 3 == 2,
        x: 6,
        y: 50,
        unused_locks: vec![(b'k', b'D'), (b'f', b'E')],
    };
    course.canvas.fill(0, course.y, course.x, ObstacleCourse::HEIGHT, b'#');
    course.canvas.put(1, course.y - 1, b'@');
    for _ in 0..9 {
        course.add_obstacle();
    }
    course.canvas.put(course.x - 1, course.y - 1, b'G');
    course.canvas.crop(course.x);
    let tuning = format!("[tuning]\ndash = {}\nwall_jump = {}\n", course.has_dash, course.has_wall_jump);
    format!("+++\n{tuning}{MACHINES_LEGEND}+++\n{}", course.canvas.into_text())
}
