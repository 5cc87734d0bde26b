// zod tries eval as each schema is made, which the page's security policy forbids. So this is imported first.
import { config } from 'zod';

config({ jitless: true });
