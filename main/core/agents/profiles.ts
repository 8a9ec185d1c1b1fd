import * as z from 'zod';
import { Profile } from '../../../shared/features/agents/model';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';

const Row = z.object({ id: z.string(), profile: Profile });
export type ProfileTable = Table<z.infer<typeof Row>>;

export const profilesTable = (db: Database): ProfileTable => new Table(db, 'profiles', Row, ['profile']);
export const listProfiles = (rows: ProfileTable): Profile[] => rows.select('ORDER BY id').map(({ profile }) => profile);
