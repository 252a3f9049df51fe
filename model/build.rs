//! Compiles a digest of everything that decides a result into the library, as its model version.

use std::fs;
use std::path::{Path, PathBuf};

const INPUTS: [&str; 4] = ["src", "iosweep_model", "Cargo.toml", "Cargo.lock"];
const EXTENSIONS: [&str; 6] = ["rs", "py", "yaml", "json", "toml", "lock"];

fn collect(path: &Path, files: &mut Vec<PathBuf>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).expect("a readable folder") {
            collect(&entry.expect("a readable entry").path(), files);
        }
    } else if EXTENSIONS.iter().any(|known| path.extension() == Some(known.as_ref())) {
        files.push(path.to_owned());
    }
}

fn main() {
    let mut files = Vec::new();
    for input in INPUTS {
        collect(Path::new(input), &mut files);
    }
    files.sort();
    // FNV-1a. Carriage returns are left out, so that a Windows checkout has the same version.
    let mut digest: u64 = 0xcbf2_9ce4_8422_2325;
    for file in &files {
        println!("cargo::rerun-if-changed={}", file.display());
        for byte in fs::read(file).expect("a readable file") {
            if byte != b'\r' {
                digest = (digest ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            }
        }
    }
    println!("cargo::rustc-env=MODEL_VERSION={digest:016x}");
}
