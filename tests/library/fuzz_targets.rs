//! The fuzz targets run on their samples. `scripts/fuzz` does the fuzzing itself.

use std::fs;

#[path = "../fuzz/readers.rs"]
mod readers;

#[test]
fn each_reader_survives_its_samples_both_whole_and_cut_short() {
    for line in include_str!("../fuzz/samples.txt").lines() {
        let (name, patterns) = line.split_once(' ').unwrap();
        let read = readers::named(name);
        for pattern in patterns.split(' ') {
            let paths: Vec<_> = glob::glob(pattern).unwrap().map(Result::unwrap).collect();
            assert!(!paths.is_empty(), "no sample matches {pattern}");
            for path in paths {
                let bytes = fs::read(path).unwrap();
                read(&bytes);
                read(&bytes[..bytes.len() / 2]);
            }
        }
    }
}
