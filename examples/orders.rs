//! A million order IDs in 1.2 MB, in a `static`.

use sievelet::Bloom;
use static_cell::ConstStaticCell;

const ORDERS: u32 = 1_000_000;

type Orders = Bloom![keys: ORDERS, rate: 0.01];

static SEEN: ConstStaticCell<Orders> = ConstStaticCell::new(Orders::new());

#[cfg_attr(test, test)]
fn main() {
    let seen = SEEN.take();
    let id = |number: u32| format!("order-{number}");
    for number in 0..ORDERS {
        seen.insert(id(number).as_str());
    }
    assert!(seen.contains("order-42"));

    let mistaken = (ORDERS..2 * ORDERS).filter(|&number| seen.contains(id(number).as_str()));
    let rate = mistaken.count() as f64 / f64::from(ORDERS);
    println!(
        "{} bytes, {} probes",
        size_of::<Orders>(),
        Orders::SHAPE.probes()
    );
    println!("about {} orders", seen.estimated_len());
    println!("{:.2}% of other IDs look familiar", 100.0 * rate);
    assert!(rate < 0.0104);
}
