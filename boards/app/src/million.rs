//! A Bloom filter for a million keys, in a static of 1.14 MiB.

use embedded_io::Write;
use protocol::million::{Reply, Request};
use sievelet::Bloom;
use static_cell::ConstStaticCell;

use crate::Board;
use crate::link::Link;

type Devices = Bloom![key: u64, keys: 1_000_000, rate: 0.01];

static DEVICES: ConstStaticCell<Devices> = ConstStaticCell::new(Devices::new());

pub fn run(board: Board<impl Write>) -> ! {
    let devices = DEVICES.take();
    let mut link = Link::open(board);
    loop {
        let request = link.next_request();
        let reply = answer(devices, request, || link.keep_alive());
        link.reply::<Request>(reply);
    }
}

fn answer(devices: &mut Devices, request: Request, mut keep_alive: impl FnMut()) -> Reply {
    match request {
        Request::Fill { seed, ids } => {
            devices.reset(seed);
            for id in ids.iter() {
                devices.insert(&id);
                keep_alive();
            }
            defmt::info!("inserted {=u32} keys", ids.count);
            Reply::Filled {
                ram_bytes: size_of::<Devices>() as u32,
                estimated_keys: devices.estimated_len() as u32,
            }
        }
        Request::Count(ids) => Reply::Count(ids.count_where(|id| devices.contains(id))),
    }
}

#[cfg(test)]
mod tests {
    use protocol::DeviceIds;

    use super::*;

    #[test]
    fn a_fill_replaces_the_one_before() {
        let devices = DEVICES.take();
        let [old, new] = [0, 1_000].map(|first| DeviceIds { first, count: 500 });
        answer(devices, Request::Fill { seed: 1, ids: old }, || {});
        answer(devices, Request::Fill { seed: 1, ids: new }, || {});
        assert_eq!(
            answer(devices, Request::Count(new), || {}),
            Reply::Count(500)
        );
        assert_eq!(answer(devices, Request::Count(old), || {}), Reply::Count(0));
    }
}
