//! Answers one request body, read from standard input, with another library in this process.
//!
//! It prints `{"seconds", "results"}`, with results spelt as the service spells them. The clock
//! covers validating each distinct point once and computing, but no JSON and no hex.

mod blst_peer;
mod clock;
mod mcl_peer;
mod openssl_peer;
mod request;

use std::{error::Error, io};

use serde_json::{Value, json};

use crate::request::Request;

fn main() -> Result<(), Box<dyn Error>> {
    let body: Value = serde_json::from_reader(io::stdin().lock())?;
    let request = Request::parse(&body).ok_or("the body is not one that the benchmark sends")?;
    let (seconds, results) = match std::env::args().nth(1).as_deref() {
        Some("blst") => blst_peer::answer(&request),
        Some("mcl") => mcl_peer::answer(&request, true),
        Some("mcl-unchecked") => mcl_peer::answer(&request, false),
        Some("openssl") => (openssl_peer::multiply_as_for(&request), Value::Null),
        _ => return Err("name a peer: blst, mcl, mcl-unchecked or openssl".into()),
    };
    println!("{}", json!({"seconds": seconds, "results": results}));
    Ok(())
}
