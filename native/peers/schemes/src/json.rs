//! Reading a request's fields, and writing the timed answer.

use std::time::Instant;

use serde_json::{Value, json};

pub fn timed<T: Into<Value>>(work: impl FnOnce() -> Vec<T>) -> Value {
    let start = Instant::now();
    let results = work();
    let seconds = start.elapsed().as_secs_f64();
    json!({"seconds": seconds, "results": Value::from(results)})
}

pub fn text(value: &Value) -> &str {
    value.as_str().expect("a string")
}

pub fn bytes(value: &Value) -> Vec<u8> {
    hex::decode(text(value)).expect("hexadecimal")
}

pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().expect("a list").iter()
}
