use levelmill_proto::JobRequest;

use crate::{
    connection::{BRIEFLY, ConnectArgs},
    console,
    exit::{Exit, Result},
};

#[derive(clap::Args)]
pub struct Args {
    /// The campaign's id, as `submit` and `status` print it
    id: String,
    #[command(flatten)]
    connection: ConnectArgs,
}

pub async fn run(Args { id, connection }: Args) -> Result {
    let desk = connection.desk()?;
    let call =
        desk.call(BRIEFLY, async |mut client| client.delete(JobRequest { id: id.clone() }).await);
    call.await.map_err(|status| desk.failure(&status))?;
    console::note(format_args!("deleted {id}"));
    Ok(Exit::Done)
}
