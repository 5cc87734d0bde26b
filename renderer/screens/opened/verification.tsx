export async function chooseAndVerify() {}
