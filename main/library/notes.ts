// Labels and notes live beside the library, never in a run's folder, so that they cannot alter its evidence.
import * as z from 'zod';
import { validated } from '../../engine/errors.ts';
import { type StoredFile, storedFile } from './stored-file.ts';

const notesShape = {
  labels: z.array(z.string().trim().min(1).max(100)).max(50).default([]),
  notes: z.string().max(20_000).default(''),
};
export type Notes = z.output<z.ZodObject<typeof notesShape>>;

export function notesPath(runId: string): string {
  return `notes/${z.uuid().parse(runId)}.json`;
}

export function notesOf(runId: string): StoredFile<Notes> {
  return storedFile(notesPath(runId), 'turnscope-notes/1', notesShape);
}

export function saveNotes(change: Notes & { id: string }): void {
  const { id, ...notes } = validated(z.object({ id: z.uuid(), ...notesShape }), change, 'Notes');
  notesOf(id).write(notes);
}
