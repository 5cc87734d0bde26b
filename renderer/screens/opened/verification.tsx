export async function chooseAndVerify(){}
