//! Answers one request body, read from standard input, with another library in this process.
//!
//! It prints `{"seconds", "results"}`. The clock covers hashing, decompressing, validating and
//! computing, but no JSON, no hex and no decimal numbers. A shared key is validated once.

mod bls;
mod entries;
mod groth16;
mod ibe;
mod json;
mod kzg;

use std::{error::Error, io};

use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    let body: Value = serde_json::from_reader(io::stdin().lock())?;
    let answer = match std::env::args().nth(1).as_deref() {
        Some("blst-verify") => bls::one_by_one(&body),
        Some("blst-batch") => bls::together(&body),
        Some("blst-entries") => entries::make(&body),
        Some("blst-ibe") => ibe::run(&body),
        Some("arkworks") => groth16::verify(&body),
        Some("c-kzg") => kzg::verify(&body),
        _ => {
            return Err(
                "name blst-verify, blst-batch, blst-entries, blst-ibe, arkworks or c-kzg".into()
            );
        }
    };
    println!("{answer}");
    Ok(())
}
